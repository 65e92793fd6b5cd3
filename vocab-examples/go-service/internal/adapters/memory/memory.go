// Package memory keeps links in a map.
package memory

// Links maps each short name to its target.
type Links map[string]string

// Find gives the target of a name, if it has one.
func (l Links) Find(name string) (string, bool) {
	target, ok := l[name]
	return target, ok
}
