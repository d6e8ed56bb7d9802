package gauge

import (
	"math"

	schema "loopllm/shared-schema"
)

// anyOf adds up signs so that each closes its share of the remaining gap to 1.
func anyOf(strengths ...float64) float64 {
	gap := 1.0
	for _, strength := range strengths {
		gap *= 1 - strength
	}
	return 1 - gap
}

func given(present bool, strength float64) float64 {
	if present {
		return strength
	}
	return 0
}

// upTo gives each of the first few items the same strength.
func upTo(most, count int, strength float64) float64 {
	return 1 - math.Pow(1-strength, float64(min(count, most)))
}

// dimensions holds every rule of the score. Signs that need no vocabulary carry
// most of it, so that it serves any language.
func (e *evidence) dimensions() schema.Dimensions {
	names := e.foundFiles() + len(e.symbols)
	specificity := anyOf(
		given(names > 0, 0.55), upTo(2, e.foundFiles(), 0.3), upTo(8, len(e.symbols), 0.12),
		given(len(e.values) > 0, 0.2), given(e.namedError, 0.2), upTo(6, len(e.subject), 0.09),
	)
	// Words such as "should" and "test" count as far as there is something for them to be about.
	grounded := min(1, specificity/0.4)
	said := func(cues cue, strength float64) float64 { return given(e.cues.has(cues), strength*grounded) }
	shown := func(present bool, strength float64) float64 { return given(present, strength*grounded) }
	faultShown := e.namedError || e.trace
	// One line is a mention. Several, or a typed session, can be run.
	runnable := grounded * anyOf(upTo(fewLimit-1, max(0, len(e.code)-1), 0.2), given(e.session, 0.4))
	// A fault that can be brought about is fixed when it no longer can.
	reproduced := given(e.reportsFault() || e.cues.has(expected), runnable)
	undecided := upTo(3, len(e.hedges), 0.2)
	// Where no cue can be read, prose about a name or a value gets what the cues of a plain request would give.
	unread := given(e.foreign() && (names > 0 || e.bounded), 0.3)

	wanted := (1 - undecided) * anyOf(
		said(expected, 0.55), said(definite, 0.6), said(outcome, 0.3), said(limit, 0.3), said(action, 0.2),
		shown(e.bounded, 0.5), given(names > 0, said(check, 0.3)), 0.7*reproduced, unread,
	)
	return schema.Dimensions{
		Specificity:       Round(specificity),
		ConstraintClarity: Round(wanted),
		ContextCompleteness: Round(anyOf(
			given(names > 0 && e.known+e.unknown > 0, 0.3), said(observed, 0.3), said(condition, 0.25), said(definite, 0.25), shown(e.call, 0.2),
			shown(faultShown, 0.3), runnable, upTo(6, len(e.subject), 0.03), unread,
		)),
		Ambiguity: Round(anyOf(
			0.7*(1-grounded), 0.35*(1-wanted), upTo(3, len(e.vague), 0.15), undecided,
			upTo(2, len(e.missing), 0.35), given(e.images, 0.2), given(e.links, 0.1*(1-runnable)),
		)),
		FormatSpec: Round(anyOf(
			said(check, 0.55), said(shape, 0.3), said(definite, 0.4), said(outcome, 0.2), said(example, 0.15), shown(e.bounded, 0.35),
			reproduced, shown(faultShown, 0.3), given(e.reportsFault(), said(expected, 0.25)),
		)),
	}
}
