// The members whose types carry a project's own types through them. Any other is simply external.
package cmp

func Or[T comparable](values ...T) T
