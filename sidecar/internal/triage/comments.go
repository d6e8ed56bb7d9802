package triage

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"loopllm/sidecar/internal/forge"
)

// claimLife is how long a comment holds an issue. Most who say they will take one never do.
const claimLife = 30 * day

const (
	speaker  = `\b(?:i|we)`
	taking   = `(?:work on|take on|take|tackle|handle|pick up|pick|fix|implement|do|claim|grab|try|give|take a (?:stab|crack|shot) at) (?:this|it|that|the issue)\b`
	sending  = `(?:open|send|submit|raise|make|create|put up|prepare|work on) (?:a|the) (?:pr|pull request|patch|fix)\b`
	underWay = `(?:currently |already |now |still )?(?:(?:started )?working on (?:this|it|a (?:fix|pr|patch))|(?:taking|claiming|picking up|picking) (?:this|it)|on it)`
	willing  = `(?:'ll| will| can|'d (?:like|love|be happy) to| would (?:like|love|be happy) to| want to|(?:'m|'re| am| are) (?:going|happy|willing|planning) to)`
)

var (
	claiming = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)` + strings.Join([]string{
			speaker + willing + ` (?:try to )?(?:` + taking + `|` + sending + `)`,
			`(?:^|[.,!] +)(?:(?:can|may|could) i|let me|happy to) (?:please )?(?:` + taking + `|` + sending + `)`,
			speaker + `(?:'m|'re|'ve| am| are| have)? (?:been )?` + underWay + `\b`,
			`(?:^|[.,!] +)` + underWay + `(?:[.,!]|$| \PL| (?:now|one|issue|up|and|today)\b)`,
			`\bassign (?:(?:this|it|the)(?: issue| one)? to )?me\b`,
			`^(?:[/.]|@\S+ )(?:assign|take|claim)(?: @?me)?$`,
		}, "|"))
	})
	// A question on how to do something, or a complaint, is no offer.
	notClaiming = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:how|if|when|whether|think|wish|hope|maybe) ` + speaker + `\b.*|` + speaker + ` (?:can|will) (?:fix|do|handle) (?:this|it|that) (?:by|with|using|locally|manually)\b`)
	})
	withdrawing = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:no longer|not|stopped) working on\b|\bunassign|(?:^|/)(?:unclaim|release)$|\bfeel free to (?:take|pick|grab)|\bup for grabs\b|` +
			`\b(?:won't|will not|can't|cannot|don't|do not|no longer) (?:be able to |have (?:the )?time (?:to|for) )(?:work|this|it|take|finish|continue)|\b(?:can't|cannot|won't) (?:work on|finish|continue)\b`)
	})
)

// said is a comment's own words, in one spelling.
func said(comment forge.Comment) string {
	var lines []string
	for line := range strings.Lines(strings.ToLower(strings.ReplaceAll(prose(comment.Body), "’", "'"))) {
		if line = strings.Join(strings.Fields(line), " "); !strings.HasPrefix(line, ">") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// claimsIn gives each person's latest offer to do the work, if it is recent and was not taken back.
func claimsIn(comments []forge.Comment) (standing []forge.Comment) {
	for _, comment := range comments {
		if comment.Author.IsBot() || time.Since(comment.CreatedAt) > claimLife {
			continue
		}
		text := said(comment)
		withdraws, claims := withdrawing().MatchString(text), claiming().MatchString(notClaiming().ReplaceAllString(text, ""))
		if withdraws || claims {
			standing = slices.DeleteFunc(standing, func(earlier forge.Comment) bool { return earlier.Author == comment.Author })
		}
		if claims && !withdraws {
			standing = append(standing, comment)
		}
	}
	return standing
}
