// The helpers of this widely used library through which a repository's own types pass.
package lo

func Chunk[E, S any](S, int) []S
func Filter[E, S any](S, any) S
func FilterMap[E, R any]([]E, func(any, int) (R, bool)) []R
func Find[E any]([]E, any) (E, bool)
func FindIndexOf[E any]([]E, any) (E, int, bool)
func FindOrElse[E any]([]E, any, any) E
func FlatMap[E, R any]([]E, func(any, int) []R) []R
func Flatten[E, S any]([]S) S
func FromPtr[T any](*T) T
func GroupBy[E, K any]([]E, func(any) K) map[K][]E
func KeyBy[K, E any]([]E, func(any) K) map[K]E
func Keys[K, V any](...map[K]V) []K
func Map[E, R any]([]E, func(any, int) R) []R
func MaxBy[E any]([]E, any) E
func MinBy[E any]([]E, any) E
func Reduce[E, R any]([]E, func(any, any, int) R, any) R
func Reject[E, S any](S, any) S
func Ternary[T any](bool, T, T) T
func Times[T any](int, func(int) T) []T
func ToPtr[T any](T) *T
func Uniq[E, S any](S) S
func UniqBy[E, K, S any](S, any) S
func Values[K, V any](...map[K]V) []V
func Without[E, S any](S, ...any) S
