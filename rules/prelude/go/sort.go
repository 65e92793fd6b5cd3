// The interfaces that projects embed, with all their methods, so that implicit interfaces can be checked.
package sort

type Interface interface {
	Len() int
	Less(int, int) bool
	Swap(int, int)
}
