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
	// listed is an entry of a table.
	listed bool
}

// match says that the subject has exactly these values.
type match struct {
	subject code
	keys    []literal
	// partial is a test that other values pass too, such as a prefix or a range.
	partial bool
	// indirect is a test of a property, such as a length, or against a named number.
	indirect bool
	// named is an exact test against a named number that is no member of an enumeration.
	named bool
	// becomes is the text that a replacement puts in the key's place.
	becomes string
	// negated is a branch for every value but these.
	negated bool
}

// identity survives a rename, and a rewrite from ifs to a switch or a table.
func (b branch) identity() string {
	var text strings.Builder
	for _, l := range slices.Concat(b.keys, []literal{{}}, b.expected()) {
		text.WriteString(l.String() + " ")
	}
	return text.String()
}

func (b branch) expected() []literal {
	if !isLiteral(b.result) {
		return nil
	}
	return literalsOf(b.result)
}

func (b branch) refuses() bool {
	return b.result.has("raise", "throw", "panic", "Err", "errors", "Errorf", "reject") || strings.HasPrefix(b.result.at(len(b.result)-1), "Err")
}

// branchReader finds the branches of one file.
type branchReader struct {
	*source
	// constants holds the names that are assigned once, to a literal.
	constants map[string]code
	elsewhere declarations
}

func branchesOf(s *source, elsewhere declarations) []branch {
	reader := branchReader{s, constantsOf(s), elsewhere}
	branches := reader.tableEntries()
	for i := range s.code {
		if s.owners[i] == nil {
			continue
		}
		matches, result := reader.choiceAt(i)
		for _, m := range matches {
			found := branch{function: s.owners[i], at: i, match: m, result: reader.resolved(result)}
			if m.negated {
				found.result = nil
			}
			branches = append(branches, found)
		}
	}
	return branches
}

func (r branchReader) resolved(value code) code {
	qualified := len(value) == 3 && oneOf(value.at(1), ".", "::")
	if len(value) != 1 && !qualified {
		return value
	}
	name := value.at(len(value) - 1)
	constant, isOwn := r.constants[name]
	if !isOwn {
		constant = r.elsewhere.constants[name]
	}
	if constant != nil && (!qualified || !isOwn) {
		return constant
	}
	return value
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
	case "return":
		if value := c.until(i+1, ";"); len(value.split("||", "or", "&&", "and")) > 1 && !value.has("?", "if") {
			return r.condition(value), nil
		}
	case "replace", "replaceAll", "Replace", "ReplaceAll":
		return r.replacement(i), nil
	case "sub":
		if arguments := c.inside(i + 1).split(","); c.at(i-2) == "re" && len(arguments) == 3 {
			return []match{{subject: arguments[2], keys: []literal{{text: plainText(patternIn(arguments[0]))}}, partial: true}}, nil
		}
	case "removeprefix", "removesuffix", "TrimPrefix", "TrimSuffix", "CutPrefix", "CutSuffix", "strip_prefix", "strip_suffix", "trim_start_matches", "trim_end_matches":
		return r.removal(i), nil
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
			return r.patterns(i, armLabel(c, i)), outcome(c, i+1)
		}
	}
	return r.alternatives(i), nil
}

func (r branchReader) ifAt(i int) ([]match, code) {
	c := r.code
	if r.language == syntax.JavaScript || r.language == syntax.CLike {
		return r.condition(c.inside(i + 1)), outcome(c, c.next(i+1))
	}
	if r.language == syntax.Python && !oneOf(c.at(i-1), ";", "{", "}") {
		return r.condition(c.until(i+1, "else", ";")), c.since(i, "return", "=", "else", ";", ",")
	}
	if c.at(i+1) == "let" {
		assign := c.find(i+2, "=", ";")
		block := c.find(assign, "{")
		if pattern := c[i+2 : assign]; assign < block && isFixedPattern(pattern) {
			return []match{{subject: c[assign+1 : block], keys: literalsOf(pattern)}}, outcome(c, block)
		}
	}
	block := c.find(i+1, "{")
	condition := c[i+1 : block]
	return r.condition(condition.since(len(condition), ";")), outcome(c, block)
}

// outcome is the value that the statement or block at i returns, assigns or collects.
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
	if statement.at(1) == "." && oneOf(statement.at(2), "push", "append", "add") && statement.at(3) == "(" {
		return statement.inside(3)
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
		if isFixedPattern(pattern) {
			subject := header[min(len(header), header.find(0, "match", "switch", "when")+1):]
			matches = append(matches, match{subject: subject.bare(), keys: literalsOf(pattern)})
		} else if !isLiteral(pattern) {
			matches = append(matches, r.condition(pattern)...)
		}
	}
	return slices.DeleteFunc(matches, func(m match) bool { return len(m.keys) == 0 })
}

// armLabel is the code before the arrow at i. A brace there closes a struct pattern, not the arm above.
func armLabel(c code, i int) code {
	from := i
	if c.at(i-1) == "}" {
		from = max(0, i-1+int(c[i-1].reach))
	}
	return c[from-len(c.since(from, ",", ";", "}")) : i]
}

// isFixedPattern accepts a pattern of exact values. One with several may leave the rest open: Rgb(1, 2, _).
func isFixedPattern(pattern code) bool {
	var exact code
	for i, t := range pattern {
		isRest := t.Text == "_" || t.Text == ".." && oneOf(pattern.at(i-1), ",", "(", "[") && oneOf(pattern.at(i+1), ",", ")", "]", "}")
		if !isRest {
			exact = append(exact, t)
		}
	}
	keys := len(literalsOf(exact))
	return isLiteral(exact) && !exact.has("..", "..=", "<", ">", "<=", ">=") && (keys > 1 || keys == 1 && len(exact) == len(pattern))
}
