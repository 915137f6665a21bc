package slices

import "iter"

func All[S, E any]([]E) iter.Seq2[int, E]
func AppendSeq[S any](S, any) S
func Backward[S, E any]([]E) iter.Seq2[int, E]
func Chunk[S any](S, int) iter.Seq[S]
func Clip[S any](S) S
func Clone[S any](S) S
func Collect[E any](iter.Seq[E]) []E
func Compact[S any](S) S
func CompactFunc[S any](S, any) S
func Concat[S any](...S) S
func Delete[S any](S, int, int) S
func DeleteFunc[S any](S, any) S
func Grow[S any](S, int) S
func Insert[S any](S, int, ...any) S
func Max[S, E any]([]E) E
func MaxFunc[S, E any]([]E, any) E
func Min[S, E any]([]E) E
func MinFunc[S, E any]([]E, any) E
func Repeat[S any](S, int) S
func Replace[S any](S, int, int, ...any) S
func Sorted[E any](iter.Seq[E]) []E
func SortedFunc[E any](iter.Seq[E], any) []E
func SortedStableFunc[E any](iter.Seq[E], any) []E
func Values[S, E any]([]E) iter.Seq[E]
