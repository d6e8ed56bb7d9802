package integrity

import (
	"maps"
	"slices"

	"loopllm/sidecar/internal/syntax"
)

// tableEntries treats each entry of a literal table as a branch of the function that first looks a value up in it.
func (r branchReader) tableEntries() []branch {
	c := r.code
	lookups, scans := map[string]int{}, map[string]int{}
	for i := len(c) - 1; i >= 0; i-- {
		if c[i].Kind == syntax.Word && r.owners[i] != nil && len(lookupKey(c, i+1)) > 0 {
			lookups[c[i].Text] = i + 1
		} else if r.owners[i] != nil && isScanned(c, i) {
			scans[c[i].Text] = i
		}
	}
	var branches []branch
	own := map[string]bool{}
	for i := range c {
		if !isTable(c, i) {
			continue
		}
		own[tableName(c, i)] = true
		lookup, found := c.next(i), true
		if c.at(lookup) == ")" {
			lookup++
		}
		if len(lookupKey(c, lookup)) == 0 {
			lookup, found = lookups[tableName(c, i)]
		}
		subject := lookupKey(c, lookup)
		if at, scanned := scans[tableName(c, i)]; !found && scanned && r.owners[at].body.has("==", "===") {
			lookup, found, subject = at, true, r.owners[at].parameters
		}
		if !found || r.owners[lookup] == nil {
			continue
		}
		branches = append(branches, r.entries(c.inside(i), r.owners[lookup], i+1, subject)...)
	}
	for _, name := range slices.Sorted(maps.Keys(lookups)) {
		if _, assigned := r.constants[name]; !assigned && !own[name] {
			at := lookups[name]
			branches = append(branches, r.entries(r.elsewhere.tables[name], r.owners[at-1], at, lookupKey(c, at))...)
		}
	}
	return branches
}

func (r branchReader) entries(table code, user *function, at int, subject code) []branch {
	var branches []branch
	for _, entry := range table.split(",") {
		if keys, value := entryOf(r.language, entry); len(keys) > 0 {
			branches = append(branches, branch{user, at, match{subject: subject, keys: keys}, value, true})
		}
	}
	return branches
}

func isTable(c code, i int) bool { return c[i].reach >= 4 && c[i].Text != "(" && isEntry(c, i+1) }

// isScanned accepts the name at i if it is searched entry by entry.
func isScanned(c code, i int) bool {
	return c.isKind(i, syntax.Word) && (oneOf(c.at(i-1), "in", "of", "range") || c.at(i+1) == "." && oneOf(c.at(i+2), "find", "iter"))
}

// lookupKey reads [key] or .get(key) at i.
func lookupKey(c code, i int) code {
	var key code
	if c.at(i) == "[" && c.at(c.next(i)) != "=" {
		key = c.inside(i)
	} else if c.at(i) == "." && oneOf(c.at(i+1), "get", "getOrDefault", "TryGetValue") {
		key = c.inside(i+2).until(0, ",")
	}
	if isLiteral(key) {
		return nil
	}
	return key
}

func isEntry(c code, i int) bool {
	isPair := c[i].reach > 0 && c.at(c.next(i)) != "." && len(c.inside(i).split(",")) == 2
	return isPair || c.at(c.next(i)) == ":"
}

func tableName(c code, open int) string {
	if c.at(open-1) == "(" {
		open--
	}
	value := c.since(open, "=", ":=", ";")
	return assignedName(c, open-len(value))
}

func entryOf(language syntax.Language, entry code) (keys []literal, value code) {
	parts := entry.split(":")
	if len(parts) == 1 {
		parts = entry.inside(0).split(",")
	}
	switch {
	case len(parts) != 2 || !isLiteral(parts[1]):
		return nil, nil
	case language == syntax.JavaScript && entry.isKind(0, syntax.Word) && len(parts[0]) == 1:
		return []literal{{text: entry[0].Text}}, parts[1]
	case isLiteral(parts[0]):
		return literalsOf(parts[0]), parts[1]
	}
	return nil, nil
}
