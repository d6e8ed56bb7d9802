package replay

import (
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

// fieldNamePatches names the fields in the base's Go literals where the new test
// does. Each name must be the one that the value's position had in the base.
func (c *change) fieldNamePatches(f *file, s *source) []patch {
	if s.language != syntax.Go || f.Path == "" {
		return nil
	}
	now, layouts := f.new(), c.goStructs()
	named := map[string][]string{}
	for open := range now.tokens {
		values := now.keyedValues(open)
		for _, fields := range layouts[len(values)] {
			if slices.ContainsFunc(fields, func(field string) bool { return values[field] == "" }) {
				continue
			}
			var row []string
			for _, field := range fields {
				row = append(row, values[field])
			}
			named[strings.Join(row, "\n")] = fields
		}
	}
	var patches []patch
	for open := 1; len(named) > 0 && s.has(open); open++ {
		if !s.is(open, "{") || len(s.keyedValues(open)) > 0 {
			continue
		}
		var row []string
		items := s.items(open)
		for _, item := range items {
			row = append(row, s.withoutKeys(item))
		}
		// A literal that the new test leaves as it was is of another type, such as a slice.
		if fields := named[strings.Join(row, "\n")]; fields != nil && !strings.Contains(string(f.New), s.slice(open-1, s.skip(open))) {
			for i, item := range items {
				patches = append(patches, patch{s.start(item.first), s.start(item.first), fields[i] + ": "})
			}
		}
	}
	return patches
}

// findGoStructs lists the fields of the changed code's structs, as the base ordered them, by their number.
func (c *change) findGoStructs() map[int][][]string {
	layouts := map[int][][]string{}
	for _, f := range c.withRole(syntax.Code) {
		if f.language() != syntax.Go {
			continue
		}
		s, fields := f.old(), map[int][]string{}
		for _, d := range s.declarations {
			if d.parent >= 0 && s.is(s.declarations[d.parent].at+1, "struct") {
				fields[d.parent] = append(fields[d.parent], renamedIn(c.renames(), d.name))
			}
		}
		for parent := range s.declarations {
			if names := fields[parent]; names != nil {
				layouts[len(names)] = append(layouts[len(names)], names)
			}
		}
	}
	return layouts
}

// keyedValues reads {A: 1, B: 2}. It is empty for anything else.
func (s *source) keyedValues(open int) map[string]string {
	if !s.is(open, "{") || !s.isWord(open+1) || !s.is(open+2, ":") {
		return nil
	}
	values := map[string]string{}
	for _, item := range s.items(open) {
		values[s.text(item.first)] = s.withoutKeys(span{item.first + 2, item.last})
	}
	return values
}

// withoutKeys makes a value read the same whether or not the literals inside it name their fields.
func (s *source) withoutKeys(value span) string {
	var text strings.Builder
	for at := value.first; at <= value.last; at++ {
		if s.isWord(at) && s.is(at+1, ":") && s.is(s.around[at], "{") {
			at++
		} else if !s.is(at, ",") || !s.is(at+1, "}") {
			text.WriteString(s.text(at))
		}
	}
	return text.String()
}
