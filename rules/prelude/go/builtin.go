// The interfaces that projects embed, with all their methods, so that implicit interfaces can be checked.
package builtin

type error interface{ Error() string }
