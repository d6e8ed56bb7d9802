package syntax

import (
	"cmp"
	"slices"
	"strings"

	"loopllm/sidecar/internal/textfile"
)

// Edit is one changed file, as it is in the base and as it is now. Paths are
// slash-separated and relative to the repository's root.
type Edit struct {
	// OldPath is "" for an added file and Path is "" for a deleted one. They
	// differ for a file that git takes as moved.
	OldPath, Path string
	Old, New      []byte
	// Opaque means that the content was not read: it is too large, a link or a submodule.
	Opaque bool
}

// maxTokens bounds the memory that a change's source takes once it is split up.
const maxTokens = 3_000_000

// maxTOMLBytes is low because its parser takes the square of a table's size.
const maxTOMLBytes = 256 << 10

// Readable gives the edits in UTF-8, with the largest source files made opaque
// until the rest fit maxTokens. Fixtures stay as they are: their bytes are what tests compare.
func Readable(edits []Edit) []Edit {
	edits = slices.Clone(edits)
	var sources []*Edit
	for i := range edits {
		edit := &edits[i]
		name := cmp.Or(edit.Path, edit.OldPath)
		if RoleOf(name) != Fixture {
			edit.Old, edit.New = Decoded(edit.Old), Decoded(edit.New)
		}
		if strings.HasSuffix(name, ".toml") && max(len(edit.Old), len(edit.New)) > maxTOMLBytes {
			edit.Old, edit.New, edit.Opaque = nil, nil, true
		}
		if LanguageOf(name) != "" && !IsVendored(name) {
			sources = append(sources, edit)
		}
	}
	slices.SortStableFunc(sources, func(a, b *Edit) int { return len(a.Old) + len(a.New) - len(b.Old) - len(b.New) })
	room := maxTokens
	for _, edit := range sources {
		if room -= roughTokens(edit.Old) + roughTokens(edit.New); room < 0 {
			edit.Old, edit.New, edit.Opaque = nil, nil, true
		}
	}
	return edits
}

// Decoded is a file's content without a byte order mark, and in UTF-8 if it was in UTF-16.
func Decoded(content []byte) []byte {
	if len(content) == 0 || content[0] < 0xEF { // No mark starts so, and most files need no copy.
		return content
	}
	text, _ := textfile.Decode(content) // What is not valid UTF-16 becomes U+FFFD, not an error.
	return text
}

// roughTokens counts words and symbols, those of comments and strings too.
func roughTokens(content []byte) (count int) {
	inWord := false
	for _, c := range content {
		isWord := isLetter(c) || isDigit(c) || c == '_' || c >= 0x80
		if c > ' ' && (!isWord || !inWord) {
			count++
		}
		inWord = isWord
	}
	return count
}
