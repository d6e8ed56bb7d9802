package integrity

import (
	"slices"

	"loopllm/sidecar/internal/syntax"
)

// function is a named function, method or lambda.
type function struct {
	name string
	// class is the type of a method.
	class      string
	line       int
	parameters code
	body       code
	// first and start are where the declaration and the body begin in the file's code.
	first, start int
}

func (f *function) id() string { return f.class + "." + f.name }

// fingerprint survives a move, and an edit of comments or of the docstring.
func (f *function) fingerprint() string {
	return f.name + " " + slices.Concat(f.statements()...).String()
}

// functionsOf lists outer functions before those inside them.
func functionsOf(language syntax.Language, c code) []*function {
	var functions []*function
	for i := range c {
		var f *function
		switch text := c[i].Text; {
		case text == "(" && c[i].reach > 0:
			f = declaredAt(language, c, i)
		case text == "=>" && language == syntax.JavaScript:
			f = arrowAt(c, i)
		case text == "lambda" && language == syntax.Python:
			colon := c.find(i, ":")
			f = withBody(&function{name: assignedName(c, i), parameters: c[i+1 : colon], first: i}, c, colon+1)
		}
		if f == nil || f.name == "" {
			continue
		}
		if f.line = c[f.first].Line; f.class == "" {
			f.class = classOf(c.header(c.parent(f.first)))
		}
		functions = append(functions, f)
	}
	return functions
}

// declaredAt reads the function whose parameters open at i, if there is one.
func declaredAt(language syntax.Language, c code, i int) *function {
	name := nameBefore(c, i)
	if !c.isKind(name, syntax.Word) {
		return nil
	}
	f := function{name: c[name].Text, first: name, parameters: c.inside(i)}
	switch before := c.at(name - 1); {
	case oneOf(before, "func", "def", "fn", "fun", "function"):
	case f.name == "function" || f.name == "func" && c.at(name-1) != ";":
		f.name = assignedName(c, name)
	case language == syntax.Go && before == ")" && c.at(name-2+int(c[name-1].reach)) == "func":
		receiver := c.inside(name-1+int(c[name-1].reach)).until(0, "[")
		f.class = receiver.at(len(receiver) - 1)
	case language != syntax.JavaScript && language != syntax.CLike, !isMethodHead(c, name, c.next(i)):
		return nil
	}
	body := c.find(c.next(i), "{", ";", "=", "=>")
	for c.at(body) == "{" && oneOf(c.at(body-1), "interface", "struct", ":", "<", "|") {
		body = c.find(c.next(body), "{", ";")
	}
	found := f
	switch {
	case c.at(body) == "{":
		return withBody(&found, c, body)
	case language == syntax.CLike && oneOf(c.at(body), "=", "=>"):
		return withBody(&found, c, body+1)
	}
	return nil
}

// nameBefore skips the type parameters between a name and the parenthesis at i.
func nameBefore(c code, i int) int {
	switch c.at(i - 1) {
	case "]":
		return i - 2 + int(c[i-1].reach)
	case ">":
		const longestTypeParameters = 40
		for at, depth := i-1, 0; at > max(0, i-longestTypeParameters); at-- {
			switch c[at].Text {
			case ">":
				depth++
			case "<":
				if depth--; depth == 0 {
					return at - 1
				}
			}
		}
	}
	return i - 1
}

func isMethodHead(c code, name, after int) bool {
	return oneOf(c.at(after), "{", ":", "throws", "=>", "const", "where") &&
		!oneOf(c.at(name), "if", "for", "foreach", "while", "switch", "when", "catch", "with", "using", "lock", "synchronized", "try", "return", "async") &&
		!oneOf(c.at(name-1), ".", "new", "case", "class", "extends", "=", ":", "(") && (c.at(name-1) != "?" || c.at(after) != ":")
}

func arrowAt(c code, arrow int) *function {
	head := c.since(arrow, "=", ";", ",", "default", "}", "=>")
	first := arrow - len(head)
	if head.at(1) == ":" {
		head, first = head[2:], first+2
	}
	if head.at(0) == "async" {
		head = head[1:]
	}
	if open := head.find(0, "("); open < len(head) {
		head = head.inside(open)
	}
	return withBody(&function{name: assignedName(c, first), parameters: head, first: first}, c, arrow+1)
}

// assignedName is the name that is given to the value at i.
func assignedName(c code, i int) string {
	if c.at(i-1) == "async" {
		i--
	}
	switch {
	case c.at(i-1) == "default":
		return "default"
	case !oneOf(c.at(i-1), "=", ":", ":="):
		return ""
	}
	separator := ","
	if c.at(i-2) == ">" {
		separator = ";" // The commas belong to the type, as in Record<string, number>.
	}
	target := c.since(i-1, ";", "}", separator)
	if declared := target.find(0, "const", "let", "var", "static", "val"); declared+1 < len(target) && target.at(declared+2) == ":" {
		return target.at(declared + 1)
	}
	if target.at(1) == ":" {
		return target.at(0)
	}
	return target.at(len(target) - 1)
}

func withBody(f *function, c code, at int) *function {
	if c.at(at) == "{" {
		f.start, f.body = at+1, c.inside(at)
	} else {
		f.start, f.body = min(at, len(c)), c.until(at, ";", ",")
	}
	return f
}

func classOf(header code) string {
	if at := header.find(0, "for"); header.has("impl") && at < len(header) {
		return header.at(at + 1)
	}
	return header.at(header.find(0, "class", "impl", "trait", "interface", "object", "struct") + 1)
}

// inputs are the names of the parameters, the receiver aside. In Java and its like, types are among them.
func (f *function) inputs() []string {
	var names []string
	for _, parameter := range f.parameters.split(",") {
		for _, t := range parameter.until(0, ":", "=") {
			if t.Kind == syntax.Word && !oneOf(t.Text, "self", "cls", "this", "mut") {
				names = append(names, t.Text)
			}
		}
	}
	return names
}

// dependsOnInput reports whether the code uses a parameter, or a variable made from one.
func (f *function) dependsOnInput(c code) bool {
	inputs, body := f.inputs(), f.body
	if c.has(inputs...) {
		return true
	}
	for i := range body {
		if !oneOf(body[i].Text, "=", ":=", "in", "of") || !body.until(i+1, ";", "{").has(inputs...) {
			continue
		}
		for _, t := range body.since(i, ";", "}") {
			if t.Kind == syntax.Word && !oneOf(t.Text, "let", "const", "var", "mut", "for", "if", "self", "this") {
				inputs = append(inputs, t.Text)
			}
		}
	}
	return c.has(inputs...)
}

func (f *function) ignoresInputs() bool {
	inputs := f.inputs()
	uses := func(statement code) bool {
		return statement.has(inputs...) || statement.hasString(func(value string) bool {
			return slices.ContainsFunc(inputs, func(input string) bool { return containsAny(value, "{"+input) })
		})
	}
	return len(inputs) > 0 && !slices.ContainsFunc(f.statements(), uses)
}

// statements leaves out a docstring, and lines that only mark a parameter as unused.
func (f *function) statements() []code {
	all := f.body.split(";")
	return slices.DeleteFunc(all, func(s code) bool {
		docstring := len(s) == 1 && s[0].Kind == syntax.String && f.body.at(1) == ";"
		return docstring || len(s) <= 4 && (s.reads(0, "_", "=") || s.reads(0, "let", "_", "=") || s.reads(0, "void") || s.reads(0, "del"))
	})
}

// constant is the value of a function that starts by returning a literal.
func (f *function) constant() (code, bool) {
	statements := f.statements()
	switch {
	case len(statements) == 0:
		return nil, false
	case statements[0].at(0) == "return":
		return statements[0][1:], isLiteral(statements[0][1:])
	}
	return statements[0], len(statements) == 1 && f.body.at(len(f.body)-1) != ";" && isLiteral(statements[0])
}

// computes reports whether the function does real work. It is false for no function.
func (f *function) computes() bool {
	if f == nil || len(f.statements()) == 0 {
		return false
	}
	_, constant := f.constant()
	return !constant && !isEmptyBody(f) && !refusesToRun(f)
}
