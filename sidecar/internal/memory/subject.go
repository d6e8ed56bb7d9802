package memory

// Subject lists the first distinct terms that say what a text is about: its
// paths, and the stems of its words but for those that nearly any task has.
func Subject(text string, limit int) []string {
	return newTermSet(limit).addText(text, isEveryday).list
}
