package testreport

import "strings"

const maxPrefixBytes = 120

// cutWrapperPrefix splits off the label that a wrapper puts before each line of a child.
func cutWrapperPrefix(line string) (prefix, rest string, ok bool) {
	if line == "" || !isLetter(line[0]) && line[0] != '@' && line[0] != '.' {
		return "", "", false
	}
	end := strings.IndexByte(line, ' ')
	if end < 0 {
		end = len(line)
	}
	if end > maxPrefixBytes {
		return "", "", false
	}
	word := line[:end]
	after, _ := unindent(line[end:])
	switch {
	case after == "|" || strings.HasPrefix(after, "| "): // docker compose: "web-1  | "
		return word, strings.TrimPrefix(after[1:], " "), true
	case word[end-1] == ':': // Turborepo: "shop:test: "
		_, task, _ := strings.Cut(word, ":")
		return word[:end-1], strings.TrimPrefix(line[end:], " "), task != "" && isLetter(task[0])
	case strings.HasPrefix(after, "test"): // pnpm and bun: "packages/shop test: "
		script, rest, _ := strings.Cut(after, " ")
		if script == "test:" || strings.HasPrefix(script, "test:") && strings.HasSuffix(script, ":") {
			return line[:len(line)-len(after)+len(script)-1], rest, true
		}
	}
	return "", "", false
}

// announcesReplay recognises Turborepo printing an earlier run's log.
func announcesReplay(line string) bool {
	return strings.HasPrefix(line, "cache hit") && strings.Contains(line, "replaying")
}
