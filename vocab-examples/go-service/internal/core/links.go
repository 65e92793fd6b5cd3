// Package core holds the rules of the service.
package core

import "strings"

// Store keeps the target of each short name.
type Store interface {
	Find(name string) (string, bool)
}

// Service answers for the links in its store.
type Service struct {
	Store Store
}

// Resolve finds a name in any case.
func (s Service) Resolve(name string) (string, bool) {
	return s.Store.Find(strings.ToLower(name))
}
