// Links redirects short names to their targets.
package main

import (
	"log"
	"net/http"

	"example.com/links/internal/adapters/memory"
	"example.com/links/internal/adapters/web"
	"example.com/links/internal/core"
)

func main() {
	store := memory.Links{"go": "https://go.dev"}
	log.Fatal(http.ListenAndServe("localhost:8080", web.Redirect(core.Service{Store: store})))
}
