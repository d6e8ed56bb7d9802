package document

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// The parser compares each key with every other. This is room for some 4,000 tables.
const maxTOMLKiB = 256

// TOML edits a table whose path has two keys, such as servers.name.
type TOML struct{}

// Get implements Format.
func (TOML) Get(text string, slot Slot) (*Entry, error) {
	if len(text) > maxTOMLKiB<<10 {
		return nil, fmt.Errorf("it is larger than %d KiB", maxTOMLKiB)
	}
	var root map[string]any
	if err := toml.Unmarshal([]byte(text), &root); err != nil {
		problem := strings.TrimPrefix(err.Error(), "toml: ")
		if located := (*toml.DecodeError)(nil); errors.As(err, &located) {
			line, column := located.Position()
			problem = fmt.Sprintf("line %d, column %d: %s", line, column, problem)
		}
		return nil, fmt.Errorf("not valid TOML: %s", problem)
	}
	var value any = root
	for depth, key := range slot.Path {
		table, isTable := value.(map[string]any)
		if !isTable {
			return nil, fmt.Errorf("%s is not a table", pathName(slot.Path[:depth]))
		}
		if value = table[key]; value == nil {
			return nil, nil
		}
	}
	entry := &Entry{Value: ValueOf(value)}
	if len(slot.Path) == 1 {
		return entry, nil
	}
	marks := 0
	for _, part := range locate(text, slot.Path).parts {
		marks += strings.Count(part.of(text), "#")
	}
	entry.Commented = marks > strings.Count(string(entry.Value), "#")
	return entry, nil
}

// Add implements Format.
func (t TOML) Add(text string, slot Slot, value Value, _ Origins) (string, error) {
	root, err := parseJSON(string(value))
	if err != nil {
		return "", err
	}
	// An inline table is closed: nothing outside its braces can add to it.
	if at := locate(text, slot.Path); at.brace > 0 {
		pair := " " + tomlKey(slot.Path[1]) + " = " + tomlValue(root)
		if at.crowded {
			pair += ","
		}
		return t.checked(insert(text, at.brace, pair), slot, value)
	}
	return t.checked(appendParagraph(text, tomlTable(slot.Path, root)), slot, value)
}

// checked makes sure that an edit means what it should.
func (t TOML) checked(text string, slot Slot, want Value) (string, error) {
	entry, err := t.Get(text, slot)
	if len(text) > maxTOMLKiB<<10 {
		return "", fmt.Errorf("it would be larger than %d KiB", maxTOMLKiB)
	} else if err != nil || (entry == nil) != (want == "") || entry != nil && !entry.Value.Equal(want) {
		return "", fmt.Errorf("%s is written in a way that cannot be edited safely", pathName(slot.Path))
	}
	return text, nil
}

// Remove implements Format.
func (t TOML) Remove(text string, slot Slot, _ Origins) (string, error) {
	text, _ = cutOut(text, slot.Path)
	return t.checked(text, slot, "")
}

// cutOut returns the cuts in the order in which they go back.
func cutOut(text string, path []string) (string, []Cut) {
	var cuts []Cut
	for range locate(text, path).parts {
		at := locate(text, path)
		part := at.parts[len(at.parts)-1]
		if at.brace > 0 {
			part = withSeparator(text, part)
		} else {
			part = paragraph(text, part)
		}
		cuts = slices.Insert(cuts, 0, Cut{part.start, part.of(text)})
		text = part.replace(text, "")
	}
	return text, cuts
}

// withSeparator widens a pair of an inline table by one comma.
func withSeparator(text string, pair span) span {
	before, after := strings.TrimRight(text[:pair.start], whitespace), strings.TrimLeft(text[pair.end:], whitespace)
	pair.start = len(strings.TrimSuffix(text[:pair.start], " "))
	if strings.HasPrefix(after, ",") {
		pair.end = len(text) - len(after) + 1
	} else if strings.HasSuffix(before, ",") {
		pair.start = len(before) - 1
	}
	return pair
}

// Replace implements Format.
func (t TOML) Replace(text string, slot Slot, value Value) (string, Former, error) {
	root, err := parseJSON(string(value))
	if err != nil {
		return "", Former{}, err
	}
	if at := locate(text, slot.Path); at.oneTable {
		edited, err := t.checked(at.parts[0].replace(text, withLineEnds(tomlTable(slot.Path, root), text)), slot, value)
		return edited, Former{Text: at.parts[0].of(text)}, err
	}
	old, err := t.Get(text, slot)
	if err != nil || old == nil {
		return "", Former{}, errors.Join(err, errVacant)
	}
	rest, cuts := cutOut(text, slot.Path)
	edited, err := t.Add(rest, slot, value, nil)
	if !strings.Contains(rest, "\n") { // so Add saw no line end to follow
		edited = withLineEnds(edited, text)
	}
	return edited, Former{Text: string(old.Value), Cuts: cuts, Rest: digest(rest)}, err
}

// Restore implements Format.
func (t TOML) Restore(text string, slot Slot, former Former) (string, error) {
	if at := locate(text, slot.Path); former.Cuts == nil && at.oneTable {
		return at.parts[0].replace(text, former.Text), nil
	}
	text, err := t.Remove(text, slot, nil)
	if err != nil {
		return "", err
	}
	if former.Cuts == nil {
		old, err := t.Get(former.Text, slot)
		if err != nil || old == nil {
			return "", errors.Join(err, errVacant)
		}
		former.Text = string(old.Value)
	}
	if digest(text) != former.Rest {
		return t.Add(text, slot, Value(former.Text), nil)
	}
	for _, cut := range former.Cuts {
		text = insert(text, cut.At, cut.Text)
	}
	return text, nil
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
