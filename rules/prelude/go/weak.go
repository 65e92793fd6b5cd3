// The members whose types carry a project's own types through them. Any other is simply external.
package weak

type Pointer[T any] struct{}

func (p Pointer[T]) Value() *T
func Make[T any](pointer *T) Pointer[T]
