package replay

import (
	"bytes"
	"cmp"
	"slices"
)

// patch replaces a range of bytes.
type patch struct {
	start, end int
	text       string
}

func (s *source) replace(first, last int, text string) patch {
	return patch{s.start(first), s.end(last), text}
}

// apply leaves out a patch that overlaps an earlier one.
func apply(content []byte, patches []patch) []byte {
	if len(patches) == 0 {
		return content
	}
	slices.SortStableFunc(patches, func(a, b patch) int { return cmp.Compare(a.start, b.start) })
	patched, done := make([]byte, 0, len(content)), 0
	for _, p := range patches {
		if p.start >= done {
			patched = append(append(patched, content[done:p.start]...), p.text...)
			done = p.end
		}
	}
	return append(patched, content[done:]...)
}

// part is a range of bytes that belongs to a file's tests. Parts of two
// versions correspond when they have the same key, in order.
type part struct {
	key        string
	start, end int
}

// graft gives the host the donor's parts in place of its own. A part that the
// host lacks goes on a line of its own at home(key), unless that is negative.
func graft(host []byte, own []part, donor []byte, given []part, home func(key string) int) []byte {
	slots := map[string][]part{}
	for _, p := range own {
		slots[p.key] = append(slots[p.key], p)
	}
	var patches []patch
	for _, p := range given {
		text := string(donor[p.start:p.end])
		if free := slots[p.key]; len(free) > 0 {
			patches, slots[p.key] = append(patches, patch{free[0].start, free[0].end, text}), free[1:]
		} else if at := home(p.key); at >= 0 {
			patches = append(patches, patch{at, at, "\n" + text + "\n"})
		}
	}
	for _, unused := range slots {
		for _, p := range unused {
			patches = append(patches, patch{p.start, p.end, ""})
		}
	}
	return apply(host, patches)
}

func endOf(content []byte) func(string) int { return func(string) int { return len(content) } }

func sameButForLineEnds(a, b []byte) bool {
	plain := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return bytes.Equal(a, b) || bytes.Equal(plain(a), plain(b))
}
