package preflight

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"loopllm/sidecar/internal/audit"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/receipt"
)

// publisher makes foreign text fit for a pull request: no secret, no local path, no markup of its own.
type publisher struct {
	root string
	hide func(string) string
}

func (p publisher) scrub(text string) string {
	return markedUpPath().ReplaceAllString(receipt.WithoutPaths(p.hide(text), p.root, isRoute), "${1}[path]")
}

const localFolders = "home Users root tmp var private mnt media opt srv usr etc Volumes data work workspace workspaces"

// markedUpPath is one that prose has and a command has not: after emphasis or a curly quote, or on a Windows share.
var markedUpPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s*“‘«]_*)(?:/(?:` + strings.ReplaceAll(localFolders, " ", "|") + `)/|[A-Za-z]:\\|\\\\[\w.$-]+\\)[^\s*"'”’)\x60]*`)
})

// isRoute tells /api/users from a path on somebody's machine.
func isRoute(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	_, err := os.Lstat("/" + top)
	local := slices.Contains(strings.Fields(localFolders), top)
	return path == "/dev/null" || strings.HasPrefix(path, "/") && top != "" && !local && err != nil
}

// escaped also keeps "fixes #1" from closing an issue: a draft does that only in its own Closes lines.
func escaped(text string) string { return strings.ReplaceAll(audit.Escape(text), "#", "#\u2060") }

func (p publisher) text(text string) string { return escaped(p.scrub(text)) }

// code is a span whose fence is longer than any run of backticks inside it.
func (p publisher) code(text string) string {
	text = strings.Join(strings.Fields(plain.Clip(p.scrub(text), maxMessageBytes)), " ")
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// prose keeps a commit message's lines and code spans, and nothing else of Markdown but its lists.
func (p publisher) prose(text string, limit int) string {
	lines := strings.Split(plain.Clip(p.scrub(strings.ReplaceAll(text, "\r", "")), limit), "\n")
	for i, line := range lines {
		pieces := strings.Split(line, "`")
		lines[i] = ""
		for j, piece := range pieces {
			if j%2 == 1 && j+1 < len(pieces) && strings.TrimSpace(piece) != "" && !strings.Contains(line, "``") {
				lines[i] += "`" + piece + "`"
			} else {
				lines[i] += escaped(piece)
			}
		}
	}
	return strings.Join(lines, "\n")
}

func list(items []string) string {
	if len(items) > maxDrafted {
		items = append(items[:maxDrafted], fmt.Sprintf("and %d more", len(items)-maxDrafted))
	} else if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}
