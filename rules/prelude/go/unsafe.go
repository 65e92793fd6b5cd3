// The members whose types carry a project's own types through them. Any other is simply external.
package unsafe

func Slice[T any](first *T, length int) []T
func SliceData[T any](slice []T) *T
