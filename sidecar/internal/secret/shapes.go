package secret

import "strings"

// vendorToken finds tokens that their issuers mark with a prefix.
func vendorToken(text string, start, end int) (from, to int) {
	start = skip(text[:end], start, func(b byte) bool { return b == '-' }) // a diff's sign
	if start > 0 && start < end && text[start-1] == '\\' {
		start++ // the n of \n
	}
	word := text[start:end]
	dotted := func(b byte) bool { return isWordByte(b) || b == '.' }
	switch {
	case len(word) >= 16 && strings.HasPrefix(word, "eyJ"), (word == "SG" || word == "ya29" || word == "hvs") && strings.HasPrefix(text[end:], ".") && isRandom(text[end+1:skip(text, end+1, isWordByte)]):
		return start, skip(text, end, dotted)
	case len(word) == 20 && hasPrefix(word, "AKIA", "ASIA") && word == strings.ToUpper(word):
		return start, end
	case len(word) >= 20 && (hasDigit(word) || isRandom(word) || hasPrefix(word, "ghp_", "sk_live_")) && hasPrefix(word,
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_",
		"xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-", "AIza", "GOCSPX-", "npm_", "pypi-", "hf_", "gsk_", "xai-", "dop_v1_", "shpat_", "AGE-SECRET-KEY-"):
		return start, end
	}
	return 0, 0
}

// randomString finds keys with no mark, such as a hunk from the middle of a private key.
func randomString(text string, start, end int) (from, to int) {
	if text[start] == '+' {
		start++ // a diff's sign
	}
	if end-start >= 32 && hasDigit(text[start:end]) && isRandom(text[start:end]) {
		return start, end
	}
	return 0, 0
}

// isRandom goes by how often capitals, small letters and digits alternate:
// about six times in ten in base 64, and under four in names.
func isRandom(word string) bool {
	changes := 0
	for i := 1; i < len(word); i++ {
		if isUpper(word[i]) != isUpper(word[i-1]) || isDigit(word[i]) != isDigit(word[i-1]) {
			changes++
		}
	}
	mixedCase := word != strings.ToLower(word) && word != strings.ToUpper(word)
	return len(word) >= 16 && mixedCase && changes*100 >= len(word)*44
}

// redactPrivateKeys removes only what looks like a key's body. Removing all
// that lies between the markers would let two comments hide any code.
func redactPrivateKeys(text string) string {
	if !strings.Contains(text, "PRIVATE KEY") {
		return text
	}
	var out strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		marked := strings.Contains(line, "PRIVATE KEY")
		inside = inside || marked && strings.Contains(line, "-----BEGIN")
		if inside {
			bare := strings.Trim(line, "+-=\"' \t\r\n")
			line = replaceRuns(line, isBase64Byte, func(line string, start, end int) (from, to int) {
				if start == 0 && line[0] == '+' {
					start++
				}
				if end-start >= 40 || end-start >= 4 && (strings.Trim(line[start:end], "+") == bare || hasPrefix(line[end:], "=\n", "==", `=\n`, `\n-----END`)) {
					return start, end
				}
				return 0, 0
			})
			inside = !strings.Contains(line, "-----END") && (marked || bare == "" || strings.Contains(line, Mark) || hasPrefix(bare, "Proc-Type:", "DEK-Info:", "Version:", "Comment:"))
		}
		out.WriteString(line)
	}
	return out.String()
}
