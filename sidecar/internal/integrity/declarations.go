package integrity

import "loopllm/sidecar/internal/syntax"

// declarations are the top-level values of the changed files, so that a key is found in whichever file it is kept.
type declarations struct {
	constants map[string]code
	// tables holds the entries of each literal table.
	tables map[string]code
}

func declarationsOf(sources []*source) declarations {
	all := declarations{map[string]code{}, map[string]code{}}
	for _, s := range sources {
		c, constants := s.code, constantsOf(s)
		for i := range c {
			switch {
			case s.owners[i] != nil:
			case isTable(c, i):
				all.tables[tableName(c, i)] = c.inside(i)
			case oneOf(c[i].Text, "=", ":="):
				if name := assignedName(c, i+1); constants[name].isKind(0, syntax.String) || len(constants[name]) > 2 {
					all.constants[name] = constants[name]
				}
			}
		}
	}
	delete(all.tables, "")
	return all
}

// constantsOf gives the value of each name that is assigned once, to a literal, and nil for other assigned names.
func constantsOf(s *source) map[string]code {
	c, constants := s.code, map[string]code{}
	for i := range c {
		if text := c[i].Text; text == "+=" || text == "-=" || text == "++" || text == "--" {
			constants[c.at(i-1)] = nil
		} else if (text == "=" || text == ":=") && (c.at(c.parent(i)) != "(" || c.at(c.parent(i)-1) == "const") {
			name, value := assignedName(c, i+1), c.until(i+1, ";")
			if _, again := constants[name]; again || !isLiteral(value) || hadValue(s, name, i) {
				value = nil
			}
			constants[name] = value
		}
	}
	return constants
}

// hadValue accepts an assignment at i that overwrites a parameter, or a variable that a loop or a pattern bound.
func hadValue(s *source, name string, i int) bool {
	f := s.owners[i]
	if f == nil {
		return false
	}
	statement, _ := s.code.statementBounds(i)
	return f.parameters.has(name) || s.code[min(statement, max(f.start, i-longestStatement)):statement].has(name)
}
