// The members whose types carry a project's own types through them. Any other is simply external.
package iter

type Seq[V any] func(func(V) bool)
type Seq2[K, V any] func(func(K, V) bool)

func Pull[V any](seq func(func(V) bool)) (func() (V, bool), func())
func Pull2[K, V any](seq func(func(K, V) bool)) (func() (K, V, bool), func())
