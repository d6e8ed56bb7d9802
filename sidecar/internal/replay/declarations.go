package replay

import (
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// declaration is a name that a file defines for others to use. Locals are left out.
type declaration struct {
	name string
	// kind is the keyword that declares it, or "value" where there is none.
	kind string
	at   int
	// The span includes decorators and attributes.
	span
	// parent indexes the declaration that holds this one, or is -1.
	parent int
}

func (d declaration) isFunction() bool {
	return oneOf(d.kind, "func", "def", "function", "fn", "method")
}

// isImportable reports whether a module offers the name directly.
func (d declaration) isImportable() bool {
	return d.parent < 0 && d.kind != "method" && d.kind != "impl"
}

func (s *source) findDeclarations() []declaration {
	var found []declaration
	if s.language == syntax.Python {
		return s.pythonDeclarations()
	}
	if s.language != syntax.Shell {
		s.declareWithin(span{0, len(s.tokens) - 1}, -1, false, &found)
	}
	return found
}

// declareWithin reads the languages that use braces. In a list, such as a
// struct or a Go const group, a name needs no keyword.
func (s *source) declareWithin(within span, parent int, isList bool, found *[]declaration) {
	for first := within.first; first <= within.last; {
		at := s.afterModifiers(first)
		if !s.isWord(at) {
			first = s.skip(at) + 1
			continue
		}
		if s.language == syntax.Go && s.is(at, "const", "var", "type") && s.is(at+1, "(") {
			s.declareWithin(span{at + 2, s.skip(at+1) - 1}, parent, true, found)
			first = s.skip(at+1) + 1
			continue
		}
		d := declaration{parent: parent, span: span{first, s.itemEnd(at, isList)}}
		if d.kind, d.at = s.declared(at, isList); s.isWord(d.at) {
			d.name = s.text(d.at)
			*found = append(*found, d)
			if s.is(d.last, "}") && s.partner[d.last] > d.at && s.holdsDeclarations(d) {
				s.declareWithin(span{s.partner[d.last] + 1, d.last - 1}, len(*found)-1, !oneOf(d.kind, "mod", "impl", "trait"), found)
			}
		}
		first = d.last + 1
	}
}

func (s *source) holdsDeclarations(d declaration) bool {
	return oneOf(d.kind, "type", "struct", "enum", "class", "interface", "trait", "impl", "mod", "namespace", "object") ||
		s.language == syntax.Go && s.is(d.at+1, "struct", "interface") ||
		s.language == syntax.JavaScript && d.kind == "const" && s.is(s.partner[d.last]-1, "=") && s.is(d.first, "export")
}

func (s *source) afterModifiers(at int) int {
	for {
		switch {
		case s.is(at, "#") && s.is(at+1, "["), s.is(at, "pub") && s.is(at+1, "("):
			at = s.skip(at+1) + 1
		case s.is(at, "[") && s.language == syntax.CLike:
			at = s.skip(at) + 1
		case s.is(at, "@") && s.isWord(at+1):
			if at = s.chainEnd(at+1) + 1; s.is(at, "(") {
				at = s.skip(at) + 1
			}
		case s.isWord(at+1) && s.is(at, "pub", "export", "default", "async", "unsafe", "public", "private", "protected",
			"internal", "readonly", "abstract", "declare", "final", "override", "get", "set"),
			s.is(at, "static") && s.language != syntax.Rust, s.is(at, "const") && s.is(at+1, "fn", "enum"):
			at++
		default:
			return at
		}
	}
}

// itemEnd is the end of the statement, or of the entry in a list.
func (s *source) itemEnd(at int, isList bool) int {
	for ; ; at++ {
		at = s.skip(at)
		continues := s.is(at, "=", "=>", ".") || s.is(at+1, ".", "{") || s.language == syntax.Rust
		endsBlock := s.is(at, "}") && s.language != syntax.Go && (s.isWord(at+1) || s.is(at+1, "#", "@"))
		if !s.has(at+1) || s.is(at+1, ";", ")", "]", "}") || isList && s.is(at+1, ",") || endsBlock || s.startsLine(at+1) && !continues {
			return at
		}
	}
}

// declared finds the kind and the name of what a statement declares.
func (s *source) declared(at int, isList bool) (kind string, name int) {
	switch {
	case s.is(at, "func") && s.is(at+1, "("):
		return "method", s.skip(at+1) + 1
	case s.is(at, "impl"):
		return "impl", at
	case s.is(at, "function", "macro_rules") && s.is(at+1, "*", "!"):
		return "function", at + 2
	case s.isWord(at+1) && s.is(at, "func", "function", "fn", "class", "struct", "enum", "interface", "trait", "type",
		"mod", "namespace", "object", "const", "static", "let", "var"):
		return s.text(at), at + 1
	case s.language == syntax.JavaScript && s.is(s.chainEnd(at)-2, "exports", "prototype") && s.is(s.chainEnd(at)+1, "="):
		return "value", s.chainEnd(at)
	case s.language == syntax.CLike:
		return s.declaredAfterType(at)
	case isList && s.is(at+1, "("):
		return "method", at
	case isList:
		return "value", at
	}
	return "", -1
}

func (s *source) declaredAfterType(at int) (kind string, name int) {
	for s.has(at) && !s.is(at+1, "(", "=", ";", "{", "}") {
		at++
	}
	if s.is(at+1, "(") {
		return "method", at
	}
	return "", -1
}

func (s *source) pythonDeclarations() []declaration {
	type block struct{ index, indent int }
	var found []declaration
	var open []block
	first := 0
	for at := 0; s.has(at); {
		last := s.statementEnd(at)
		if !s.startsLine(at) {
			at, first = last+1, last+1
			continue
		}
		indent, parent := len(s.indent(at)), -1
		for len(open) > 0 && open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		for _, b := range open {
			found[b.index].last, parent = last, b.index
		}
		if kind, name := s.pythonDeclared(at, parent >= 0 && found[parent].kind == "def"); kind != "" {
			found = append(found, declaration{s.text(name), kind, name, span{first, last}, parent})
			if kind != "value" {
				open = append(open, block{len(found) - 1, indent})
			}
		}
		if !s.is(at, "@") {
			first = last + 1
		}
		at = last + 1
	}
	return found
}

func (s *source) pythonDeclared(at int, inFunction bool) (kind string, name int) {
	if s.is(at, "async") {
		at++
	}
	switch {
	case s.is(at, "self") && s.is(at+1, ".") && s.is(at+3, "=", ":"):
		return "value", at + 2
	case inFunction:
		return "", -1
	case s.is(at, "def", "class") && s.isWord(at+1):
		return s.text(at), at + 1
	case s.isWord(at) && s.is(at+1, "=", ":") && !s.is(at, "else", "try", "except", "finally") && !strings.HasPrefix(s.text(at), "__"):
		return "value", at
	}
	return "", -1
}
