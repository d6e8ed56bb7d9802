package install

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"loopllm/sidecar/internal/testkit"

	"golang.org/x/text/encoding/unicode"
)

// author writes configs as people and programs do.
type author struct {
	*rand.Rand
	indent   string
	comments bool
}

func pick[T any](a *author, choices ...T) T { return choices[a.IntN(len(choices))] }

func (a *author) some(choices ...string) []string {
	var chosen []string
	for _, i := range a.Perm(len(choices))[:a.IntN(len(choices)+1)] {
		chosen = append(chosen, choices[i])
	}
	return chosen
}

// saved gives text its line ends, last line and encoding.
func (a *author) saved(text string) string {
	text += pick(a, "\n", "\n", "", "\n\n")
	if a.IntN(3) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	switch a.IntN(12) {
	case 0, 1:
		return "\ufeff" + text
	case 2:
		return testkit.Must(unicode.UTF16(pick(a, unicode.LittleEndian, unicode.BigEndian), unicode.UseBOM).NewEncoder().String("\n" + text))
	}
	return text
}

func (a *author) gap() string {
	gap := pick(a, "", "", "", " ")
	if a.comments {
		gap += pick(a, "", "", "", " // it's {a}, \"note\"\n", "/* , */", "\n// é\n")
	}
	return gap
}

func (a *author) container(brackets string, children []string) string {
	lead := pick(a, "", " ")
	if a.indent != "" && a.IntN(6) > 0 {
		lead = "\n"
	}
	inside := a.gap()
	for i, child := range children {
		inside += lead + child + pick(a, "", "", "", a.gap())
		if i < len(children)-1 || a.comments && a.IntN(3) == 0 {
			inside += ","
		}
		inside += a.gap()
	}
	return brackets[:1] + strings.ReplaceAll(inside, "\n", "\n"+a.indent) + pick(a, lead, lead, "") + brackets[1:]
}

func (a *author) object(members ...string) string { return a.container("{}", a.some(members...)) }

func (a *author) jsonFile() string {
	a.indent, a.comments = pick(a, "  ", "    ", "\t", ""), a.IntN(2) == 0
	if a.IntN(12) == 0 {
		return a.saved(pick(a, "", " ", a.gap()))
	}
	servers := func() string {
		other := a.object(`"command": "npx"`, `"env": {"TOKEN": "s3cret"}`)
		return pick(a, "null", a.object(`"other": `+other, `"other": {}`, `"b\u00e9": 1e3`, `"loopllm": `+other), a.object(`"x":`+other))
	}
	hook := `{"type": "command", "command": "fmt hook"}`
	var events []string
	for _, event := range []string{"Stop", "stop", "UserPromptSubmit", "AfterAgent", "agentStop"} {
		events = append(events, fmt.Sprintf("%q: %s", event, a.container("[]", a.some(hook, `{"hooks": []}`, `{"hooks": [`+hook+`]}`))))
	}
	return a.saved(a.gap() + a.object(
		`"mcpServers": `+servers(), `"mcpServers" :`+servers(), `"servers": `+servers(), `"hooks": `+a.object(events...),
		`"version": 1`, `"url": "http://x/*y*/"`,
	) + a.gap())
}

func (a *author) tomlFile() string {
	top := a.some(`model = "o3" # mine`, "# a note", "", "text = '''\n[mcp_servers.loopllm]\n'''", "list = [\n\t1, # one\n]")
	tables := []string{"[profiles.\"a.b\"]\nx = 1", "[[skills]]\n  y = 2\n", "# last words"}
	switch a.IntN(6) {
	case 0:
		pairs := a.some(`a = { command = "x" }`, `loopllm = {command="old"}`, `b.command = "y"`)
		top = append(top, "mcp_servers = {"+pick(a, "", " ")+strings.Join(pairs, pick(a, ",", ", "))+pick(a, "", " ")+"}")
	case 1:
		top = append(top, a.some(`mcp_servers.a.command = "x"`, `mcp_servers.loopllm.command = "old"`, `mcp_servers.loopllm.args = []`)...)
	case 2:
		tables = append(tables, "[mcp_servers]\n"+strings.Join(a.some(`a = { command = "x" }`, `loopllm = { command = "old" } # why`), "\n"))
	default:
		tables = append(tables, "[mcp_servers.a]\ncommand = 'x'", "[ mcp_servers.\"loopllm\" ] # old\ncommand = 'old'\n# why\nargs = [\n]", "[mcp_servers.loopllm.env]\nA = 'b'")
	}
	return a.saved(strings.Join(append(top, a.some(tables...)...), pick(a, "\n", "\n\n")))
}

func (a *author) markdownFile() string {
	return a.saved(strings.Join(a.some("# Rules", "", "\tcode  ", "<!-- a note -->", "Use tabs. é", "<!-- loopllm:begin -->\nMine.\n<!-- loopllm:end -->"), "\n"))
}
