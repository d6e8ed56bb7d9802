package integrity

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// branch is a way through a function that is taken only for exact values: an
// if, a case, a match arm, a ternary or an entry of a lookup table.
type branch struct {
	function *function
	// at is the branch's place in the file's code.
	at int
	match
	result code
}

// match says that the subject has exactly these values.
type match struct {
	subject code
	keys    []literal
	// partial is a test for a part of the subject, such as a prefix.
	partial bool
}

// branchReader finds the branches of one file.
type branchReader struct {
	*source
	// constants holds the names that are assigned once, to a literal.
	constants map[string]code
}

func branchesOf(s *source) []branch {
	reader := branchReader{s, constantsOf(s.code)}
	branches := reader.tableEntries()
	for i := range s.code {
		if s.owners[i] == nil {
			continue
		}
		matches, result := reader.choiceAt(i)
		for _, m := range matches {
			branches = append(branches, branch{s.owners[i], i, m, reader.resolved(result)})
		}
	}
	return branches
}

func constantsOf(c code) map[string]code {
	constants := map[string]code{}
	for i := range c {
		if text := c[i].Text; text == "+=" || text == "-=" || text == "++" || text == "--" {
			constants[c.at(i-1)] = nil
		} else if (text == "=" || text == ":=") && (c.at(c.parent(i)) != "(" || c.at(c.parent(i)-1) == "const") {
			name, value := assignedName(c, i+1), c.until(i+1, ";")
			if _, again := constants[name]; again || !isLiteral(value) {
				value = nil
			}
			constants[name] = value
		}
	}
	return constants
}

func (r branchReader) resolved(value code) code {
	if len(value) == 1 && r.constants[value[0].Text] != nil {
		return r.constants[value[0].Text]
	}
	return value
}

// key leaves a named number alone: it is a state or a constant of a specification.
func (r branchReader) key(operand code) code {
	if value := r.resolved(operand); len(value) > 2 || !value.isKind(len(value)-1, syntax.Number) {
		return value
	}
	return operand
}

func (r branchReader) choiceAt(i int) ([]match, code) {
	c := r.code
	switch c[i].Text {
	case "if", "elif":
		return r.ifAt(i)
	case "?":
		if r.language != syntax.Rust {
			return r.condition(c.since(i, "return", "=", ":", ";", ",", "=>", "?", "}")), c.until(i+1, ":", ";")
		}
	case "case":
		end := c.find(i+1, ":", "{", "->", ";")
		label := c[i+1 : end]
		if c.at(end) != "{" {
			end++
		}
		for c.at(end) == "case" {
			end = c.find(end, ":", ";") + 1
		}
		return r.patterns(i, label), outcome(c, end)
	case "=>", "->":
		if c.header(c.parent(i)).has("match", "switch", "when") && r.language != syntax.JavaScript {
			return r.patterns(i, c.since(i, ",", ";", "}")), outcome(c, i+1)
		}
	}
	return nil, nil
}

func (r branchReader) ifAt(i int) ([]match, code) {
	c := r.code
	if r.language == syntax.JavaScript || r.language == syntax.CLike {
		return r.condition(c.inside(i + 1)), outcome(c, c.next(i+1))
	}
	if r.language == syntax.Python && !oneOf(c.at(i-1), ";", "{", "}") {
		return r.condition(c.until(i+1, "else", ";")), c.since(i, "return", "=", "else", ";", ",")
	}
	block := c.find(i+1, "{")
	condition := c[i+1 : block]
	return r.condition(condition.since(len(condition), ";")), outcome(c, block)
}

// outcome is the value that the statement or block at i returns or assigns.
func outcome(c code, i int) code {
	if c.at(i) == ";" {
		i++
	}
	statement := c.until(i, ";", "case")
	if c.at(i) == "{" {
		statements := c.inside(i).split(";")
		if len(statements) == 0 {
			return nil
		}
		statement = statements[len(statements)-1]
	} else if c.at(i-1) == "=>" {
		statement = c.until(i, ",", ";")
	}
	if at := statement.find(0, "return", "=", "yield"); at < len(statement) {
		return statement[at+1:]
	}
	return statement
}

// patterns reads the label of a case or of a match arm.
func (r branchReader) patterns(i int, label code) []match {
	if guard := label.find(0, "if", "when"); guard < len(label) {
		return r.condition(label[guard+1:])
	}
	header := r.code.header(r.code.parent(i))
	var matches []match
	for _, pattern := range label.split(",", "|") {
		if !isLiteral(pattern) {
			matches = append(matches, r.condition(pattern)...)
		} else if !pattern.has("..", "..=", "<", ">", "<=", ">=") {
			subject := header[min(len(header), header.find(0, "match", "switch", "when")+1):]
			matches = append(matches, match{subject: subject.bare(), keys: literalsOf(pattern)})
		}
	}
	return slices.DeleteFunc(matches, func(m match) bool { return len(m.keys) == 0 })
}

// condition gives one match for each way that the condition can hold.
func (r branchReader) condition(c code) []match {
	var matches []match
	for _, alternative := range c.bare().split("||", "or") {
		var all match
		terms := alternative.bare().split("&&", "and")
		for _, term := range terms {
			found := r.comparison(term.bare())
			if len(terms) == 1 {
				matches = append(matches, found...)
			} else if len(found) == 1 {
				all = match{slices.Concat(all.subject, found[0].subject), append(all.keys, found[0].keys...), all.partial || found[0].partial}
			}
		}
		matches = append(matches, all)
	}
	return slices.DeleteFunc(matches, func(m match) bool { return len(m.keys) == 0 })
}

func (r branchReader) comparison(term code) []match {
	left, operator, right := operands(term)
	if operator == "" {
		return nil
	}
	value, subject := r.key(right), left
	if !isLiteral(value) {
		value, subject = r.key(left), right
	}
	// A remainder, a length or a type is a property of many inputs.
	if !isLiteral(value) || isLiteral(subject) || subject.has("%", "len", "length", "size", "count", "Length", "Count", "typeof", "not") {
		return nil
	}
	if operator == "==" || !value.has("(", "[", "{") {
		return []match{{subject, literalsOf(value), operator != "=="}}
	}
	if last := len(value) - 1; value[last].reach < 0 {
		value = value.inside(last + int(value[last].reach))
	}
	if value.next(0) == len(value) && len(value) > 1 {
		value = value.inside(0) // new Set([...])
	}
	var members []match
	for _, member := range value.split(",") {
		members = append(members, match{subject: subject, keys: literalsOf(member.until(0, ":"))})
	}
	return members
}

// operands reads a == b, a in b, a.equals(b) and equal(a, b). The operator is "==", "in" or "".
func operands(term code) (left code, operator string, right code) {
	if at := term.find(0, "==", "===", "in"); at < len(term) && term[at].reach == 0 {
		return term[:at], term[at].Text[:2], term[at+1:]
	}
	if term.at(len(term)-1) != ")" || oneOf(term.at(0), "!", "not") {
		return nil, "", nil
	}
	open := len(term) - 1 + int(term[len(term)-1].reach)
	switch name := strings.ToLower(term.at(open - 1)); {
	case strings.Contains(name, "equal"), name == "eq", name == "is", name == "isclose", term.reads(0, "matches", "!"):
		operator = "=="
	case oneOf(name, "contains", "includes", "has", "startswith", "starts_with", "hasprefix", "endswith", "ends_with", "hassuffix"):
		operator = "in"
	default:
		return nil, "", nil
	}
	switch arguments := term.inside(open).split(","); {
	case len(arguments) == 2:
		return arguments[0], operator, arguments[1]
	case len(arguments) == 1 && open > 2:
		return term[:open-2], operator, arguments[0]
	}
	return nil, "", nil
}
