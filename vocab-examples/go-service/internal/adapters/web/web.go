// Package web serves links over HTTP.
package web

import (
	"net/http"
	"strings"

	"example.com/links/internal/core"
)

// Redirect sends each request on to the target of its path.
func Redirect(links core.Service) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		target, ok := links.Resolve(strings.TrimPrefix(r.URL.Path, "/"))
		if !ok {
			http.NotFound(w, r)
			return
		}
		http.Redirect(w, r, target, http.StatusFound)
	}
}
