// The members whose types carry a project's own types through them. Any other is simply external.
package unique

type Handle[T comparable] struct{}

func (h Handle[T]) Value() T
func Make[T comparable](value T) Handle[T]
