// The members whose types carry a project's own types through them. Any other is simply external.
package maps

func All[K comparable, V any](m map[K]V) func(func(K, V) bool)
func Clone[M any](m M) M
func Collect[K comparable, V any](seq func(func(K, V) bool)) map[K]V
func Keys[K comparable, V any](m map[K]V) func(func(K) bool)
func Values[K comparable, V any](m map[K]V) func(func(V) bool)
