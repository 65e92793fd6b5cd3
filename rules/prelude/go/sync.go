// The members whose types carry a project's own types through them. Any other is simply external.
package sync

func OnceValue[F any](f F) F
func OnceValues[F any](f F) F
