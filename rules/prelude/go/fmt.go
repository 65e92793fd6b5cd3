// The interfaces that projects embed, with all their methods, so that implicit interfaces can be checked.
package fmt

type Stringer interface{ String() string }
