// The interfaces that projects embed, with all their methods, so that implicit interfaces can be checked.
package http

type Handler interface {
	ServeHTTP(ResponseWriter, *Request)
}
