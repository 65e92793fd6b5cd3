// The members whose types carry a project's own types through them. Any other is simply external.
package errors

func AsType[E error](err error) (E, bool)
