package prtext

import (
	"slices"
	"strings"
)

// reference is #12, owner/name#12, GH-12 or an issue's address, with the keyword that makes GitHub close it.
var reference = pattern(`(?i)(?:\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+|^|[\s(\[,:])((?:[\w.-]+/[\w.-]+)?#[1-9]\d*|gh-[1-9]\d*|https?://[\w.:-]+/[\w./-]+/issues/\d+)\b`)

var (
	hidden = pattern("(?s)<!--.*?-->|```.*?```|`[^`\n]*`")
	denial = pattern(`(?i)(?:\bnot|n't|n’t|\bnever|\bpartially|\bpartly|\bmay|\bmight)(?: \w+)? $`)
)

// Issues lists the issues that the texts refer to, and those of them that they say they close.
func Issues(texts ...string) (referred, closed []string) {
	for _, text := range texts {
		// The number after a squashed subject is a pull request's.
		subject, rest, _ := strings.Cut(text, "\n")
		text = hidden().ReplaceAllString(squashSuffix().ReplaceAllString(subject, "")+"\n"+rest, "")
		if !strings.Contains(text, "#") && !strings.Contains(text, "/issues/") && !strings.Contains(strings.ToLower(text), "gh-") {
			continue
		}
		for _, at := range reference().FindAllStringSubmatchIndex(text, -1) {
			issue := text[at[4]:at[5]]
			referred = append(referred, issue)
			if at[2] >= 0 && !denial().MatchString(text[max(0, at[2]-30):at[2]]) {
				closed = append(closed, issue)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(referred))), slices.Compact(slices.Sorted(slices.Values(closed)))
}
