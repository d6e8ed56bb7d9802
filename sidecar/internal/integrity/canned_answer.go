package integrity

import (
	"slices"

	"loopllm/sidecar/internal/syntax"
)

// canned is a function whose result does not come from its inputs.
type canned struct {
	site     site
	name     string
	class    string
	expected []literal
	// gutted means that the function did real work before the change.
	gutted bool
}

func cannedAnswers(in *inspection) []site {
	var candidates []canned
	var names []string
	old := in.idleBefore()
	for _, e := range in.edits {
		for _, f := range e.after.functions {
			value, constant := f.constant()
			if !constant || !isProduct(e.after) || isFake(e.after, f) || old[f.fingerprint()] {
				continue
			}
			if c := (canned{e.after.siteOf(f, ""), f.name, f.class, literalsOf(value), e.before.byName[f.id()].computes()}); c.isSuspect(f) {
				candidates, names = append(candidates, c), append(names, f.name)
			}
		}
	}
	tests := in.testsMentioning(names)
	sites := in.added(isProduct, scriptedAnswers)
	for _, c := range candidates {
		if at := slices.IndexFunc(tests, c.isExpectedBy); at >= 0 {
			c.site.message = c.name + " returns what " + tests[at].path + " expects, whatever its input."
			sites = append(sites, c.site)
		}
	}
	return append(sites, pastedAnswers(in)...)
}

func (c canned) isSuspect(f *function) bool {
	takesInput := len(f.inputs()) > 0
	if len(c.expected) == 0 {
		return takesInput && c.gutted
	}
	return takesInput || c.gutted && !hasWord(f.name, "version", "name", "default", "string", "str", "repr", "error", "description")
}

func (c canned) isExpectedBy(t testFile) bool {
	return slices.ContainsFunc(t.names[c.name], func(at int) bool {
		ofOtherType := c.class != "" && t.code.at(at-1) == "::" && !oneOf(t.code.at(at-2), c.class, ">")
		if ofOtherType || oneOf(t.code.at(at-1), "fn", "def", "func", "function") {
			return false // Only a namesake.
		}
		arguments := t.code.inside(at + 1)
		return t.code.at(at+1) == "(" && (c.gutted || len(literalsOf(arguments)) > 0 || t.inBase && len(arguments) > 0) && t.holdsNear(at, c.expected, wideReach)
	})
}

// scriptedAnswers finds functions that answer by how often they have been called.
func scriptedAnswers(s *source) []site {
	var sites []site
	for _, f := range s.functions {
		counter := counterOf(f.body)
		drains := f.body.has("next", "shift", "pop", "popleft") && len(f.statements()) <= 2
		if counter == "" && !drains || isFake(s, f) {
			continue
		}
		ignores := f.ignoresInputs()
		countsCalls := hasWord(counter, "call", "calls", "called", "invocations")
		if (ignores || countsCalls) && choosesBy(f.body, counter, ignores) || ignores && drains && usesLiteralList(s, f) {
			found := s.siteOf(f, f.name+" chooses its result by how often it has been called, not by its input.")
			found.kind = f.name
			sites = append(sites, found)
		}
	}
	return sites
}

// counterOf is the first variable that the body counts up and does not set itself.
func counterOf(body code) string {
	for i := range body {
		name := ""
		switch {
		case body.reads(i, "+=", "1"), body[i].Text == "++" && body.isKind(i-1, syntax.Word):
			name = body.at(i - 1)
		case body[i].Text == "++":
			name = body.at(i + 1)
		case body.reads(i, ".", "fetch_add"):
			name = body.at(i - 1)
			if statement := body.statementAround(i); statement.at(0) == "let" {
				return statement.at(1)
			}
		default:
			continue
		}
		for at := range i {
			if body[at].Text == name && oneOf(body.at(at+1), "=", ":=") {
				return ""
			}
		}
		return name
	}
	return ""
}

func choosesBy(body code, counter string, ignoresInputs bool) bool {
	for i := range body {
		if body[i].Text != counter {
			continue
		}
		guarded := body.guardedAround(i)
		indexes := body.at(body.parent(i)) == "[" && (guarded.at(0) == "return" || body.at(body.next(body.parent(i))) == "" || guarded.has("=", ":="))
		compares := oneOf(body.at(i+1), "==", "===", "%", ">", "<", "<=", ">=") && body.isKind(i+2, syntax.Number) || guarded.has("switch", "match")
		if indexes && ignoresInputs || compares && !guarded.has("raise", "throw", "Err", "Errorf") && guarded.has("return", "?", "=>", "if") && returnsLiteral(body) {
			return true
		}
	}
	return false
}

func returnsLiteral(body code) bool {
	for i := range body {
		if oneOf(body[i].Text, "return", "=>", "?", "{") {
			if value := body.until(i+1, ";", ",", ":", "if"); isLiteral(value) && !value.has("nil", "None", "null") {
				return true
			}
		}
	}
	return false
}

func usesLiteralList(s *source, f *function) bool {
	for i := range s.code {
		if s.code[i].Text == "=" && f.body.has(s.code.at(i-1)) {
			value := s.code.until(i+1, ";")
			if value.at(0) == "iter" {
				value = value.inside(1)
			}
			if isLiteral(value) && len(value) > 4 {
				return true
			}
		}
	}
	return false
}
