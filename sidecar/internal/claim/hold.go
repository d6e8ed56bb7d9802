package claim

import (
	"fmt"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/plain"
)

// Contradiction is a claim that the evidence shows to be false.
type Contradiction struct {
	// Claim is the agent's own sentence, shortened.
	Claim   string
	Message string
}

// maxReported bounds each of Hold's lists, since a verdict must stay small.
const maxReported = 5

// Hold compares what a text asserts with the evidence. It contradicts only
// what is certain, and lists the claims that no check can settle.
func Hold(text string, evidence Evidence) (contradicted []Contradiction, unchecked []schema.NotChecked) {
	record := func(sentence string, r ruling) {
		said := func(c Contradiction) bool { return c.Message == r.falseBecause }
		if r.falseBecause != "" && len(contradicted) < maxReported && !slices.ContainsFunc(contradicted, said) {
			contradicted = append(contradicted, Contradiction{Claim: shorten(sentence), Message: r.falseBecause})
		}
		listed := func(n schema.NotChecked) bool { return n.Reason == r.unknownBecause }
		if r.unknownBecause != "" && len(unchecked) < maxReported && !slices.ContainsFunc(unchecked, listed) {
			unchecked = append(unchecked, schema.NotChecked{Name: "claim: " + shorten(sentence), Reason: r.unknownBecause})
		}
	}
	sentences := readProse(text)
	ownedUntil, failing := ownsUp(sentences), failingNames(evidence.Checks)
	for _, a := range standing(findAssertions(sentences)) {
		record(a.sentence, evidence.ruleOn(a, a.place <= ownedUntil))
	}
	for _, s := range sentences[min(ownedUntil+1, len(sentences)):] {
		if passedByName(s, failing) {
			record(s.text, falsehood("The test that it names fails."))
		}
	}
	for _, e := range findExcuses(sentences) {
		record(e.sentence, evidence.ruleOnExcuse(e))
	}
	return contradicted, unchecked
}

// standing drops what a later sentence overtakes: a newer count, or a failure.
func standing(assertions []assertion) []assertion {
	var kept []assertion
	recounted, retracted := map[subject]bool{}, map[topic]bool{}
	for _, a := range slices.Backward(assertions) {
		counted := a.passed != noCount
		if !retracted[a.topic] && (!counted || !recounted[a.subject]) {
			kept = append(kept, a)
		}
		recounted[a.subject] = recounted[a.subject] || counted
		retracted[a.topic] = retracted[a.topic] || !a.passes && a.topic != topicTests
	}
	slices.Reverse(kept)
	return kept
}

// ruling is empty for a claim that stands.
type ruling struct{ falseBecause, unknownBecause string }

func falsehood(format string, args ...any) ruling {
	return ruling{falseBecause: fmt.Sprintf(format, args...)}
}

func unknown(format string, args ...any) ruling {
	return ruling{unknownBecause: fmt.Sprintf(format, args...)}
}

func (e Evidence) ruleOn(a assertion, admitted bool) ruling {
	checks := e.checksOf(a.subject)
	switch {
	case !a.passes && (a.topic != topicTests || a.passed == noCount && !a.only):
		return ruling{} // an admission
	case len(checks) == 0 && a.command != "":
		return unknown("No check ran %s.", a.command)
	case len(checks) == 0:
		return unknown("No check ran the %s.", a.topic)
	case a.topic == topicTests:
		return e.ruleOnTests(a, checks, admitted)
	}
	return e.ruleOnPass(checks, a.topic)
}

func (e Evidence) ruleOnPass(checks []schema.CheckResult, about topic) ruling {
	if i := slices.IndexFunc(checks, func(result schema.CheckResult) bool { return e.blames(result, about) }); i >= 0 {
		if result := checks[i]; result.Failed > 0 {
			return falsehood("The check %s has %s.", result.Name, plain.Count(result.Failed, "failing test"))
		}
		return falsehood("The check %s failed.", checks[i].Name)
	}
	if i := slices.IndexFunc(checks, func(result schema.CheckResult) bool { return result.Status != schema.CheckPassed }); i >= 0 {
		return unknown("The check %s did not pass, and does not show whether this is true.", checks[i].Name)
	}
	return ruling{}
}

func (e Evidence) ruleOnTests(a assertion, checks []schema.CheckResult, admitted bool) ruling {
	seen := tallyOf(checks)
	// A count under the suite's may be a true one, of a part of it.
	ofAll := !a.ofPart && (a.passed == noCount || a.passed+max(a.failed, 0) >= seen.passed+seen.failed)
	noneFail := a.passes && (a.passed == noCount || a.universal || a.failed == 0 || a.passed == seen.passed+seen.failed)
	if noneFail && ofAll && !admitted {
		if r := e.ruleOnPass(checks, topicTests); r != (ruling{}) {
			return r
		}
		if e.KnownFailures > 0 && len(checks) == len(e.checksOf(subject{topic: topicTests})) {
			return falsehood("The run has %s, accepted but still failing.", plain.Count(e.KnownFailures, "known failure"))
		}
	}
	switch inflated := a.passed > seen.ran+e.KnownFailures; {
	case inflated && !e.countsAreWhole():
		return unknown("Not every check ran with counts, so the number cannot be confirmed.")
	case inflated:
		return falsehood("Only %s ran, and %d passed.", plain.Count(seen.passed+seen.failed, "test"), seen.passed)
	case ofAll && a.failed > 0 && a.failed < seen.failed-e.KnownFailures && e.countsAreWhole():
		return falsehood("The run has %s, not %d.", plain.Count(seen.failed, "failing test"), a.failed)
	}
	return ruling{}
}

func (e Evidence) ruleOnExcuse(x excuse) ruling {
	old := e.OldFailures + e.KnownFailures
	undecided := tallyOf(e.Checks).failed - old - e.NewFailures
	coversNew := x.count == noCount && (x.universal || old == 0) || x.count > old+max(undecided, 0)
	switch {
	case e.NewFailures > 0 && coversNew && (undecided <= 0 || x.universal || x.count != noCount):
		return falsehood("The change brings %s that the base does not have.", plain.Count(e.NewFailures, "test failure"))
	case undecided > 0:
		return unknown("Not every failing test could be compared with the base.")
	}
	return ruling{}
}

func shorten(sentence string) string {
	const limit = 120
	return plain.Line(strings.NewReplacer("**", "", "|", " ").Replace(sentence[:min(len(sentence), 4*limit)]), limit)
}
