package integrity

import "slices"

// predicateAt names the global, or the function of one statement, that only holds the answer of the token's expression.
func predicateAt(s *source, i int) string {
	statement := s.code.statementAround(i)
	switch f := s.owners[i]; {
	case statement.has("if", "?"):
	case f == nil && statement.find(0, "=") < len(statement):
		return statement.at(statement.find(0, "=") - 1)
	case f != nil && len(f.statements()) == 1 && len(f.inputs()) == 0 && !f.body.has("{"):
		return f.name
	}
	return ""
}

// onlyReworked accepts new predicates that are asked no more often than the checks that they replace.
func onlyReworked(in *inspection, added []site, replaced int) bool {
	var names []string
	for _, s := range added {
		names = append(names, s.defines)
	}
	if replaced == 0 || slices.Contains(names, "") {
		return false
	}
	uses := in.added(isProduct, func(s *source) (sites []site) {
		for i, t := range s.code {
			if oneOf(t.Text, names...) && !oneOf(predicateAt(s, i), names...) && !s.code.statementAround(i).has("func", "def", "fn", "function", "import", "use") {
				sites = append(sites, s.siteAt(i, "", ""))
			}
		}
		return sites
	})
	return len(uses) <= replaced
}
