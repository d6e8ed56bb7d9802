package syntax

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
