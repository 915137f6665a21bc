package atomic

type Pointer[T any] struct{}

func (*Pointer[T]) CompareAndSwap(old, next *T) bool
func (*Pointer[T]) Load() *T
func (*Pointer[T]) Store(*T)
func (*Pointer[T]) Swap(*T) *T
