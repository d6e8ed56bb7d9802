package triage

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/memory"
)

const (
	titleBytes  = 120
	urlBytes    = 200
	quotesShown = 3
)

var personOnly = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)loopllm(\.exe)? (trust|accept|pause)`) })

// quote makes foreign text one short line, with nothing that a terminal acts on,
// nothing that a model reads and a person cannot see, and no secret.
func quote(text string, limit int) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, text)
	line := strings.Join(strings.Fields(visible), " ")
	return memory.Keep(personOnly().ReplaceAllString(line, "[a person's command]"), limit)
}

func untrusted(item forge.Item, quotes ...string) *schema.Untrusted {
	text := &schema.Untrusted{Title: quote(item.Title, titleBytes)}
	if isWeb := strings.HasPrefix(item.URL, "https://") || strings.HasPrefix(item.URL, "http://"); isWeb && !strings.ContainsFunc(item.URL, unicode.IsSpace) {
		text.URL = quote(item.URL, urlBytes)
	}
	for _, each := range quotes[:min(len(quotes), quotesShown)] {
		text.Quotes = append(text.Quotes, quote(each, titleBytes))
	}
	return text
}

// who names accounts in a sentence of ours, so it admits only what a login can be.
func who(accounts ...forge.Account) string {
	const longestLogin = 39
	var names []string
	for _, account := range accounts[:min(len(accounts), quotesShown)] {
		login := strings.TrimSuffix(account.Login, "[bot]")
		isOdd := func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
		}
		if login == "" || len(login) > longestLogin || strings.ContainsFunc(login, isOdd) {
			names = append(names, "someone")
		} else {
			names = append(names, "@"+account.Login)
		}
	}
	if len(accounts) > len(names) {
		return strings.Join(names, ", ") + " and others"
	}
	return strings.Join(names, ", ")
}
