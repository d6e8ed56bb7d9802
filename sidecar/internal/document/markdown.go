package document

import (
	"fmt"
	"strings"
)

// Markdown keeps a string between two comments, which a slot's first step names.
type Markdown struct {
	// FrontMatter starts a file that would otherwise hold only the block.
	FrontMatter string
}

func markers(slot Slot) (begin, end string) {
	return "<!-- " + slot.Path[0] + ":begin -->", "<!-- " + slot.Path[0] + ":end -->"
}

// findBlock returns an empty span if there is none.
func findBlock(text string, slot Slot) (span, error) {
	begin, end := markers(slot)
	start, offset := -1, 0
	for line := range strings.Lines(text) {
		switch marker := strings.TrimRight(line, whitespace); {
		case marker == begin && start < 0:
			start = offset
		case marker == end && start >= 0:
			return span{start, offset + len(trimLineEnd(line))}, nil
		}
		offset += len(line)
	}
	if start >= 0 {
		return span{}, fmt.Errorf("%s has no %s after it", begin, end)
	}
	return span{}, nil
}

func renderBlock(slot Slot, value Value) string {
	var body string
	value.Into(&body)
	begin, end := markers(slot)
	return begin + "\n" + body + "\n" + end
}

// Get implements Format.
func (Markdown) Get(text string, slot Slot) (*Entry, error) {
	block, err := findBlock(text, slot)
	if block.end == 0 {
		return nil, err
	}
	lines := strings.Split(strings.ReplaceAll(block.of(text), "\r\n", "\n"), "\n")
	return &Entry{Value: ValueOf(strings.Join(lines[1:len(lines)-1], "\n"))}, nil
}

// Add implements Format.
func (m Markdown) Add(text string, slot Slot, value Value, origins Origins) (string, error) {
	if text == "" {
		origins[noRoot], text = "", m.FrontMatter
	}
	return appendParagraph(text, renderBlock(slot, value)), nil
}

// Remove implements Format.
func (m Markdown) Remove(text string, slot Slot, origins Origins) (string, error) {
	block, err := findBlock(text, slot)
	if block.end == 0 {
		return text, err
	}
	text = paragraph(text, block).replace(text, "")
	if _, wasEmpty := origins[noRoot]; (wasEmpty || origins == nil) && text == m.FrontMatter {
		return "", nil
	}
	return text, nil
}

// Replace implements Format.
func (m Markdown) Replace(text string, slot Slot, value Value) (string, Former, error) {
	block, _ := findBlock(text, slot) // Restore reports it
	edited, err := m.Restore(text, slot, Former{Text: withLineEnds(renderBlock(slot, value), text)})
	return edited, Former{Text: block.of(text)}, err
}

// Restore implements Format.
func (Markdown) Restore(text string, slot Slot, former Former) (string, error) {
	block, err := findBlock(text, slot)
	if err == nil && block.end == 0 {
		err = errVacant
	}
	return block.replace(text, former.Text), err
}
