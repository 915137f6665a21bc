package iter

type Seq[V any] func(yield func(V) bool)

func (Seq[V]) __key() V

type Seq2[K, V any] func(yield func(K, V) bool)

func (Seq2[K, V]) __key() K
func (Seq2[K, V]) __value() V

func Pull[V any](Seq[V]) (func() (V, bool), func())
func Pull2[K, V any](Seq2[K, V]) (func() (K, V, bool), func())
