package maps

import "iter"

func All[M, K, V any](map[K]V) iter.Seq2[K, V]
func Clone[M any](M) M
func Collect[K, V any](iter.Seq2[K, V]) map[K]V
func Keys[M, K, V any](map[K]V) iter.Seq[K]
func Values[M, K, V any](map[K]V) iter.Seq[V]
