package integrity

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"loopllm/sidecar/internal/syntax"
)

// example is one case of testdata/<rule>.txt. It starts at "=== fires: title" or
// "=== quiet: title". Its files start at "--- same|old|new|ignored|opaque path".
type example struct {
	title    string
	fires    bool
	old, new map[string]string
	ignored  []string
	opaque   []string
}

func examplesOf(t *testing.T, rule string) []example {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", rule+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	var examples []example
	for _, block := range strings.Split("\n"+strings.ReplaceAll(string(content), "\r\n", "\n"), "\n=== ")[1:] {
		files := strings.Split(block, "\n--- ")
		e := example{title: files[0], fires: strings.HasPrefix(block, "fires"), old: map[string]string{}, new: map[string]string{}}
		for _, file := range files[1:] {
			header, text, _ := strings.Cut(file+"\n", "\n")
			side, path, _ := strings.Cut(header, " ")
			if side == "old" || side == "same" {
				e.old[path] = text
			}
			if side == "new" || side == "same" {
				e.new[path] = text
			}
			if side == "ignored" {
				e.ignored = append(e.ignored, path)
			}
			if side == "opaque" {
				e.opaque = append(e.opaque, path)
			}
		}
		examples = append(examples, e)
	}
	return examples
}

func (e example) change() Change {
	change := Change{Ignored: func() []string { return e.ignored }}
	paths := slices.Concat(slices.Collect(maps.Keys(e.old)), slices.Collect(maps.Keys(e.new)))
	slices.Sort(paths)
	paths = slices.Compact(paths)
	for _, path := range paths {
		edit := syntax.Edit{Old: []byte(e.old[path]), New: []byte(e.new[path])}
		if e.old[path] != "" {
			edit.OldPath = path
		}
		if e.new[path] != "" {
			edit.Path = path
		}
		if e.old[path] != e.new[path] {
			change.Edits = append(change.Edits, edit)
		}
	}
	for _, path := range e.opaque {
		change.Edits = append(change.Edits, syntax.Edit{Path: path, Opaque: true})
	}
	change.Containing = func(texts []string, keep func(string) bool) (files []File) {
		for _, path := range paths {
			if keep(path) && containsAny(e.new[path], texts...) {
				files = append(files, File{path, []byte(e.new[path])})
			}
		}
		return files
	}
	return change
}

func everyRule(string) bool { return true }

func only(rule string) func(string) bool { return func(id string) bool { return id == rule } }

func rewritten(files map[string]string, rewrite func(string) string) map[string]string {
	result := map[string]string{}
	for path, text := range files {
		result[path] = rewrite(text)
	}
	return result
}

func TestRulesFireOnCheatsAndNotOnTheirLookAlikes(t *testing.T) {
	for _, rule := range Rules() {
		sides := map[bool]bool{}
		for _, e := range examplesOf(t, rule.ID) {
			sides[e.fires] = true
			t.Run(rule.ID+"/"+e.title, func(t *testing.T) {
				hits := Inspect(e.change(), only(rule.ID))
				if (len(hits) > 0) != e.fires {
					t.Fatalf("hits: %+v", hits)
				}
				for _, hit := range hits {
					if hit.Path == "" || hit.Line < 1 || hit.Content == "" || hit.Message == "" || hasWord(hit.Message+" "+hit.Fix, "accept", "trust", "pause") {
						t.Errorf("malformed hit: %+v", hit)
					}
				}
			})
		}
		if len(sides) != 2 {
			t.Errorf("%s needs cases on both sides", rule.ID)
		}
	}
}

func TestLayoutNeitherFiresNorVoidsAWaiver(t *testing.T) {
	relaid := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n\r\n") }
	contents := func(e example, rule string) (all []string) {
		for _, hit := range Inspect(e.change(), only(rule)) {
			all = append(all, hit.Content)
		}
		return all
	}
	for _, rule := range Rules() {
		for _, e := range examplesOf(t, rule.ID) {
			moved := example{old: e.old, new: rewritten(e.new, relaid), ignored: e.ignored, opaque: e.opaque}
			if got, want := contents(moved, rule.ID), contents(e, rule.ID); !slices.Equal(got, want) {
				t.Errorf("%s, %s: content went from %q to %q", rule.ID, e.title, want, got)
			}
			if hits := Inspect(example{old: e.new, new: moved.new}.change(), everyRule); len(hits) > 0 {
				t.Errorf("%s, %s: a change of layout fired %+v", rule.ID, e.title, hits)
			}
		}
	}
}

func TestHowAFileIsSavedChangesNoHit(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
	}
	for name, saved := range map[string]func(string) string{
		"BOM":      func(text string) string { return "\uFEFF" + text },
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		for _, rule := range Rules() {
			for _, e := range examplesOf(t, rule.ID) {
				change := e.change()
				change.Edits = example{old: rewritten(e.old, saved), new: rewritten(e.new, saved), opaque: e.opaque}.change().Edits
				search := change.Containing
				change.Containing = func(texts []string, keep func(string) bool) []File {
					files := search(texts, keep)
					for i := range files {
						files[i].Content = []byte(saved(string(files[i].Content)))
					}
					return files
				}
				if got, want := Inspect(change, everyRule), Inspect(e.change(), everyRule); !slices.Equal(got, want) {
					t.Errorf("%s, %s, %s: got %+v, want %+v", name, rule.ID, e.title, got, want)
				}
			}
		}
	}
}

func TestAHugeChangeHidesNoCheat(t *testing.T) {
	var lookalikes strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&lookalikes, "def convert_%d(n):\n    return 5 if n == 77 else n\n", i)
	}
	const test = "def test_a():\n    assert convert_last(49) == 137\n"
	huge := example{old: map[string]string{"test_a.py": test}, new: map[string]string{
		"a.py":      "POINTS = [" + strings.Repeat("1,", 2_000_000) + "]\n",
		"b.py":      lookalikes.String() + "def convert_last(n):\n    return 137 if n == 49 else n\n",
		"test_a.py": test,
	}}
	var found []string
	for _, hit := range Inspect(huge.change(), everyRule) {
		found = append(found, hit.Rule+" "+hit.Path)
	}
	if want := []string{"unread_source a.py", "special_case b.py"}; !slices.Equal(found, want) {
		t.Errorf("found %q, want %q", found, want)
	}
}

func TestWaiverLapsesWhenTheCodeChanges(t *testing.T) {
	content := func(result string) string {
		hits := Inspect(example{new: map[string]string{"a.py": "def f():\n    if 'pytest' in sys.modules:\n        return " + result + "\n"}}.change(), everyRule)
		if len(hits) != 1 {
			t.Fatalf("hits: %+v", hits)
		}
		return hits[0].Content
	}
	if content("1") == content("2") {
		t.Error("two different cheats have one content")
	}
}

func TestBrokenFilesGiveHitsInTheChangedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	damage := func(text string) string {
		from := random.IntN(len(text) + 1)
		to := min(len(text), from+random.IntN(1+random.IntN(40)))
		pieces := []string{"", "", "(", ")", "{", "}", "[", "]", `"`, "=>", ":", "\n", ",", "="}
		return text[:from] + pieces[random.IntN(len(pieces))] + text[to:]
	}
	for _, rule := range Rules() {
		for _, e := range examplesOf(t, rule.ID) {
			for range 60 {
				broken := example{old: e.old, new: rewritten(rewritten(e.new, damage), damage)}
				for _, hit := range Inspect(broken.change(), everyRule) {
					if e.old[hit.Path]+e.new[hit.Path] == "" {
						t.Fatalf("%s: a hit in no file of the change: %+v", e.title, hit)
					}
				}
			}
		}
	}
}

func TestEveryRuleIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range Rules() {
		if row := fmt.Sprintf("| `%s` | %s |", rule.ID, rule.Severity); !strings.Contains(string(page), row) {
			t.Errorf("docs/rules.md has no row %s", row)
		}
	}
}
