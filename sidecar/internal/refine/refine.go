// Package refine has a model write a text, judges it as any text loop is
// judged, and asks again with what it lacked. It runs no check, so nothing
// that it returns is verified.
package refine
