package hook

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/testkit"
)

// format is a transcript's rows. Each takes a text for %q.
type format struct {
	read           rowReader
	final          []string
	midTurn, aside []string
}

func formats() map[string]format {
	return map[string]format{
		"copilot": {
			read: copilotRow,
			final: []string{
				`{"type":"assistant.message","data":{"content":%q,"toolRequests":[]}}`,
				`{"type":"assistant.message","data":{"content":"","toolRequests":[{"name":"task_complete","arguments":{"summary":%q}}]}}`,
			},
			midTurn: []string{
				`{"type":"user.message","data":{"content":%q}}`,
				`{"type":"assistant.turn_start","data":{"turnId":%q}}`,
				`{"type":"hook.start","data":{"hookType":"userPromptSubmitted","input":{"prompt":%q}}}`,
				`{"type":"assistant.message","data":{"content":%q,"toolRequests":[{"name":"bash","arguments":"{}"}]}}`,
			},
			aside: []string{
				`{"type":"assistant.message","agentId":"a","data":{"content":%q}}`,
				`{"type":"user.message","agentId":"a","data":{"content":%q}}`,
				`{"type":"assistant.turn_end","data":{"turnId":%q}}`,
				`{"type":"hook.start","data":{"hookType":"agentStop","input":%q}}`,
			},
		},
		"claude": {
			read: claudeRow,
			final: []string{
				`{"type":"assistant","message":{"content":[{"type":"text","text":%q}]}}`,
				`{"role":"assistant","message":{"content":[{"type":"text","text":%q}]}}`,
			},
			midTurn: []string{
				`{"type":"user","message":{"content":%q}}`,
				`{"type":"assistant","message":{"content":[{"type":"thinking","thinking":%q}]}}`,
				`{"role":"assistant","message":{"content":[{"type":"text","text":%q},{"type":"tool_use"}]}}`,
			},
			aside: []string{
				`{"type":"assistant","isSidechain":true,"message":{"content":[{"type":"text","text":%q}]}}`,
				`{"type":"turn_ended","status":%q}`,
			},
		},
		"antigravity": {
			read:    antigravityRow,
			final:   []string{`{"type":"PLANNER_RESPONSE","content":%q}`},
			midTurn: []string{`{"type":"USER_INPUT","content":%q}`, `{"type":"PLANNER_RESPONSE","content":%q,"tool_calls":[{"name":"run_command"}]}`},
			aside:   []string{`{"type":"CHECKPOINT","content":%q}`},
		},
	}
}

// However much of a transcript has been written, its words are those of the last whole row that tells anything.
func TestEveryPrefixOfATranscript(t *testing.T) {
	for name, f := range formats() {
		random := rand.New(rand.NewPCG(1, 2))
		for range 50 {
			text, want := "", ""
			for i := range 12 {
				kind, words := rowKind(random.IntN(3)), fmt.Sprintf("say \"%d\"\n{}", i)
				rows := map[rowKind][]string{aside: f.aside, midTurn: f.midTurn, final: f.final}[kind]
				row := fmt.Sprintf(rows[random.IntN(len(rows))], words)
				torn := text + row[:random.IntN(len(row))]
				if got, pending := finalWords([]byte(torn), f.read); got != want || pending != (want == "") {
					t.Fatalf("%s: got %q, pending %t, want %q of\n%s", name, got, pending, want, torn)
				}
				text += row + []string{"\n", "\r\n", "\n\n"}[random.IntN(3)]
				want = map[rowKind]string{aside: want, final: words}[kind]
			}
		}
	}
}

func TestTranscriptFiles(t *testing.T) {
	done := fmt.Sprintf(formats()["copilot"].final[0], "Done.") + "\n"
	padding := strings.Repeat(`{"type":"session.info"}`+"\n", tailBytes/20)
	folder := testkit.NewFolder(t, testkit.Files{"long": padding + done, "buried": done + padding, "marked": "\ufeff" + done})
	for _, each := range []struct {
		name    string
		since   time.Time
		words   string
		pending bool
	}{
		{name: "long", words: "Done."},
		{name: "marked", words: "Done."},
		{name: "buried", pending: true},
		{name: "long", since: time.Now().Add(time.Minute), pending: true},
		{name: "unwritten", pending: true},
		{name: "no/such/folder"},
		{name: "."},
	} {
		if words, pending := wordsOrTranscript("", folder.Path(each.name), copilotRow)(each.since); words != each.words || pending != each.pending {
			t.Errorf("%+v: got %q, pending %t", each, words, pending)
		}
	}
}

func TestCursorsFolders(t *testing.T) {
	for _, each := range [][3]string{{"windows", "/c:/src", "c:/src"}, {"windows", `C:\src`, `C:\src`}, {"linux", "/c:/src", "/c:/src"}} {
		if got := cursorFolder(each[1], each[0]); got != each[2] {
			t.Errorf("%q: got %q", each, got)
		}
	}
}
