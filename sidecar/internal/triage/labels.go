package triage

import (
	"slices"
	"strings"
	"unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/forge"
)

// meaning is what some labels say of an issue.
type meaning struct {
	level schema.Recommendation
	says  string
	// names are without case, punctuation or spaces.
	names string
}

func meanings() []meaning {
	return []meaning{
		{schema.RecommendAvoid, "a duplicate", "duplicate duplicated dupe"},
		{schema.RecommendAvoid, "wontfix", "wontfix willnotfix wontdo notplanned declined rejected outofscope"},
		{schema.RecommendAvoid, "invalid", "invalid spam notabug bydesign worksasintended workingasintended"},
		{schema.RecommendRaise, "blocked or on hold", "blocked onhold hold"},
		{schema.RecommendRaise, "in progress", "inprogress wip claimed haspr"},
		{schema.RecommendRaise, "waiting for information", "needsinfo needinfo needsmoreinfo needmoreinfo needsinformation needsmoreinformation moreinfoneeded " +
			"moreinformationneeded infoneeded waitingforinfo needsrepro needsreproduction cannotreproduce cantreproduce awaitingresponse"},
		{schema.RecommendRaise, "a question, or undecided", "question discussion needsdiscussion needsdecision needsdesign"},
	}
}

// hasLabel matches a whole name, or its part after a prefix such as "status: " or "resolution/".
func hasLabel(item forge.Item, names string) bool {
	return slices.ContainsFunc(item.Labels, func(label forge.Label) bool {
		last := strings.TrimRight(strings.ToLower(string(label)), ": ")
		last = last[strings.LastIndexAny(last, ":/")+1:]
		if len(last) > 2 && last[1] == '-' {
			last = last[2:]
		}
		letters := strings.Join(strings.FieldsFunc(last, func(r rune) bool { return !unicode.IsLetter(r) }), "")
		return slices.Contains(strings.Fields(names), letters)
	})
}

func labelReasons(item forge.Item) (reasons []schema.IssueReason) {
	for _, each := range meanings() {
		if hasLabel(item, each.names) {
			reasons = append(reasons, reason("label", each.level, "A label marks it as %s.", each.says))
		}
	}
	return reasons
}
