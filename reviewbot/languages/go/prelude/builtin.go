// What every Go file sees. Ranging over a value gives its __key and its __value, and indexing gives its __value.
package builtin

type __slice[T any] struct{}

func (__slice[T]) __key() int
func (__slice[T]) __value(...any) T

type __map[K any, V any] struct{}

func (__map[K, V]) __key() K
func (__map[K, V]) __value(...any) V

type __chan[T any] struct{}

func (__chan[T]) __key() T

type any interface{}
type comparable interface{}
type error interface{ Error() string }

type byte = uint8
type rune = int32

type (
	bool struct{}
	string struct{}
	int struct{}
	int8 struct{}
	int16 struct{}
	int32 struct{}
	int64 struct{}
	uint struct{}
	uint8 struct{}
	uint16 struct{}
	uint32 struct{}
	uint64 struct{}
	uintptr struct{}
	float32 struct{}
	float64 struct{}
	complex64 struct{}
	complex128 struct{}
	untyped_bool struct{}
	untyped_float struct{}
	untyped_int struct{}
	untyped_string struct{}
)

// A type given to make or new arrives as a value of that type.
func make[T any](T, ...any) T
func new[T any](T) *T
func append[S any](S, ...any) S
func len(any) int
func cap(any) int
func copy(any, any) int
func clear(any)
func close(any)
func delete(any, any)
func panic(any)
func print(...any)
func println(...any)
func recover() any

// With constants among their arguments these have no one result type.
var min, max, complex, real, imag any
