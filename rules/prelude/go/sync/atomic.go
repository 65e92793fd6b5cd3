// The members whose types carry a project's own types through them. Any other is simply external.
package atomic

type Pointer[T any] struct{}

func (p *Pointer[T]) Load() *T
func (p *Pointer[T]) Swap(next *T) *T
