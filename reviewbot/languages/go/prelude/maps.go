package maps

import "iter"

func All[K, V any](map[K]V) iter.Seq2[K, V]
func Clone[M any](M) M
func Collect[K, V any](iter.Seq2[K, V]) map[K]V
func Keys[K, V any](map[K]V) iter.Seq[K]
func Values[K, V any](map[K]V) iter.Seq[V]
