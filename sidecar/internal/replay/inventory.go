package replay

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"sync"

	"loopllm/sidecar/internal/syntax"
	"loopllm/sidecar/internal/testreport"
)

// inventory holds the tests that the edited files define, before and after.
type inventory struct {
	// before is the base as the replay runs it, modulo renames; base is as it was written.
	base, before, after *catalog
	successor           map[*definition]*definition
	index               func() survivors
}

// survivors are the new tests: by their statements, and the edited ones by their calls and literals.
type survivors struct{ byStatement, byFeature map[string][]*definition }

func newInventory(c *change) *inventory {
	inv := &inventory{base: newCatalog(), before: newCatalog(), after: newCatalog(), successor: map[*definition]*definition{}}
	for _, f := range c.files {
		if f.role == syntax.Test || f.role == syntax.Code && f.language() != syntax.Python && f.mayHoldTests() {
			inv.base.add(f, f.old(), c.before)
			inv.before.add(f, parse(f.target, c.rewritten(f)), c.after)
			inv.after.add(f, f.new(), c.after)
		}
	}
	type key struct {
		*file
		id string
	}
	now := map[key]*definition{}
	for _, d := range inv.after.all {
		now[key{d.file, d.id()}] = d
	}
	for _, d := range slices.Concat(inv.base.all, inv.before.all) {
		inv.successor[d] = now[key{d.file, d.id()}]
	}
	inv.index = sync.OnceValue(inv.findSurvivors)
	return inv
}

func (inv *inventory) findSurvivors() survivors {
	untouched := map[*definition]bool{}
	for _, d := range inv.before.all {
		if now := inv.successor[d]; now != nil && now.body().text == d.body().text {
			untouched[now] = true
		}
	}
	index := survivors{map[string][]*definition{}, map[string][]*definition{}}
	for _, d := range inv.after.all {
		for statement := range d.body().statements {
			index.byStatement[statement] = append(index.byStatement[statement], d)
		}
		if untouched[d] {
			continue
		}
		for call := range d.body().calls {
			index.byFeature[call] = append(index.byFeature[call], d)
		}
		for literal := range d.body().places {
			index.byFeature[literal] = append(index.byFeature[literal], d)
		}
	}
	return index
}

func (p Plan) findOld(test testreport.Test) (*definition, string) {
	if p.inventory == nil {
		return nil, ""
	}
	if d, subtest := p.inventory().before.find(test); d != nil {
		return d, subtest
	}
	return p.inventory().base.find(test)
}

// Having returns the plan knowing the tests of the new run. A test then lives on
// only in one that really ran, which a file's text alone cannot show.
func (p Plan) Having(run []testreport.Test) Plan {
	p.ran = sync.OnceValue(func() map[*definition]bool {
		ran := map[*definition]bool{}
		for _, test := range run {
			if d, _ := p.inventory().after.find(test); d != nil && test.Outcome != testreport.Skipped {
				ran[d] = true
			}
		}
		return ran
	})
	return p
}

// Regrouped reports whether a test that no longer runs under its id lives on in
// the new tests: renamed, moved, parametrised, merged, split, or a duplicate.
func (p Plan) Regrouped(test testreport.Test) bool {
	old, subtest := p.findOld(test)
	if old == nil {
		return false
	}
	inv := p.inventory()
	canStandIn := func(d *definition) bool {
		// A test that is as it was, where it was, and does not run, has been put out of reach.
		if d == inv.successor[old] && d.in.path == old.in.path && d.body().text == old.body().text && subtest == "" {
			return false
		}
		return d.guards <= old.guards && (p.ran == nil || p.ran()[d])
	}
	if subtest == "" && inv.hasCopy(old, canStandIn) {
		return true
	}
	demands := old.demands(subtest)
	return len(demands) > 0 && !slices.ContainsFunc(demands, func(wanted demand) bool {
		candidates := fewest(inv.index().byFeature, slices.Concat(wanted.literals, wanted.calls))
		return !slices.ContainsFunc(candidates, func(d *definition) bool { return canStandIn(d) && d.body().meets(wanted) })
	})
}

// hasCopy reports whether some test has every statement of the old one, and its tables.
func (inv *inventory) hasCopy(old *definition, canStandIn func(*definition) bool) bool {
	statements := slices.Collect(maps.Keys(old.body().statements))
	return slices.ContainsFunc(fewest(inv.index().byStatement, statements), func(d *definition) bool {
		return canStandIn(d) &&
			!slices.ContainsFunc(statements, func(statement string) bool { return !d.body().statements[statement] }) &&
			!slices.ContainsFunc(old.body().own, func(wanted demand) bool { return !d.body().meets(wanted) })
	})
}

// fewest is the shortest of the keys' lists, since a match must be in them all.
func fewest(index map[string][]*definition, keys []string) []*definition {
	if len(keys) == 0 {
		return nil
	}
	return index[slices.MinFunc(keys, func(a, b string) int { return len(index[a]) - len(index[b]) })]
}

// caseSpan is the subtest or row that bears a name, without the name.
func (d *definition) caseSpan(subtest string) (name int, within span, found bool) {
	s := d.in
	name, found = d.body().cases[caseName(subtest[strings.LastIndex(subtest, "/")+1:])]
	if !found {
		name, found = d.body().cases[caseName(subtest)]
	}
	if !found || subtest == "" || s.around[name] < 0 {
		return 0, span{}, false
	}
	open := s.around[name]
	if s.is(name+1, ":") && s.is(name+2, "{") {
		open = name + 2
	}
	// A list of plain values is not one case.
	return name, span{open + 1, s.skip(open) - 1}, !s.is(open, "[") && !s.is(open-1, "string")
}

func (d *definition) demands(subtest string) []demand {
	name, within, found := d.caseSpan(subtest)
	if !found {
		return d.body().own
	}
	demands := d.in.demandsIn(within, surroundings{})
	// A case may be retitled, unless its title is also its input.
	if len(demands) > 0 && name == within.first && d.in.language == syntax.Go {
		if title := unquoted(d.in.text(name)); len(demands[0].literals) > 2 && demands[0].literals[0] == title || strings.Contains(title, " ") {
			demands[0].literals = slices.DeleteFunc(demands[0].literals, func(literal string) bool { return literal == title })
		}
	}
	return slices.DeleteFunc(demands, func(line demand) bool { return len(line.literals)+len(line.calls) == 0 })
}

// IsNew reports whether this change defines a test of the new run.
func (p Plan) IsNew(test testreport.Test) bool {
	if p.inventory == nil {
		return false
	}
	now, subtest := p.inventory().after.find(test)
	if now == nil {
		return false
	}
	old, _ := p.findOld(test)
	if old == nil {
		return true
	}
	_, _, isNamedNow := now.caseSpan(subtest)
	_, _, wasNamed := old.caseSpan(subtest)
	return isNamedNow && !wasNamed
}

// Place is where to point a finding about a base test: the edited file that
// defined it, the line of it or of the nearest edit in the new version, and a
// digest of the test's old and new text.
func (p Plan) Place(test testreport.Test) (path string, line int, digest string, ok bool) {
	old, _ := p.findOld(test)
	if old == nil {
		return "", 0, "", false
	}
	inv, newText := p.inventory(), ""
	if now := inv.successor[old]; now != nil {
		line, newText = now.in.tokens[now.first].Line, now.body().text
	} else {
		line = inv.lineLeftBy(old)
	}
	sum := sha256.Sum256([]byte(old.body().text + "\x00" + newText))
	return old.file.name(), line, hex.EncodeToString(sum[:8]), true
}

// lineLeftBy is the line after the last test before a deleted one that is still there.
func (inv *inventory) lineLeftBy(deleted *definition) int {
	line, content := deleted.in.tokens[deleted.first].Line, deleted.file.New
	for _, d := range inv.before.all {
		if now := inv.successor[d]; now != nil && d.file == deleted.file && d.last < deleted.first {
			line = now.in.tokens[now.last].Line + 1
		}
	}
	return max(1, min(line, strings.Count(string(content), "\n")))
}
