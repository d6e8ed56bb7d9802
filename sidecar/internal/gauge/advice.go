package gauge

import (
	"cmp"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
)

// gap is something that a prompt lacks. It has an issue and a suggestion, a question, or all three.
type gap struct {
	// width is from 0, for none, to 1.
	width             float64
	issue, suggestion string
	asks              schema.QuestionType
	question          string
	options           []string
}

func (e *evidence) advise(score schema.PromptScore) (issues, suggestions []string, questions []schema.OpenQuestion) {
	gaps := e.writingGaps(score)
	if score.TaskType == Coding || score.TaskType == general {
		gaps = e.codingGaps(score.Dimensions)
	}
	gaps = append(e.wordingGaps(score), gaps...)
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(b.width, a.width) })

	issues, suggestions, questions = []string{}, []string{}, []schema.OpenQuestion{}
	for _, each := range gaps {
		if each.width == 0 {
			break
		}
		if each.issue != "" {
			issues, suggestions = append(issues, each.issue), append(suggestions, each.suggestion)
		}
		if each.asks != "" && !slices.ContainsFunc(questions, func(q schema.OpenQuestion) bool { return q.QuestionType == each.asks }) {
			questions = append(questions, schema.OpenQuestion{
				Question: each.question, QuestionType: each.asks, Options: append([]string{}, each.options...), InformationGain: Round(each.width),
			})
		}
	}
	return issues, suggestions, questions
}

// shortOf is the width of a gap in a dimension that is under enough.
func shortOf(enough, value float64) float64 { return given(value < enough, 1-value) }

func (e *evidence) codingGaps(d schema.Dimensions) []gap {
	it := cmp.Or(e.anchor(), "the code")
	gaps := []gap{{
		width: given(e.anchor() == "" && len(e.missing) == 0, 1-d.Specificity), asks: schema.AskScope,
		issue: "No file or symbol is named.", suggestion: "Name the file, function or command to work on.",
		question: "Which file, function or command should change?",
	}, {
		width: 0.95 * shortOf(0.5, d.ConstraintClarity), asks: schema.AskConstraints,
		issue: "It does not say what should happen.", suggestion: "Say what " + it + " should do, with the values and limits that matter.",
		question: "What exactly should " + it + " do, and what must stay as it is?",
	}, {
		width: 0.8 * given(!e.cues.has(check) || d.FormatSpec < 0.4, shortOf(0.6, d.FormatSpec)), asks: schema.AskFormat,
		issue: "No test or command shows when it is done.", suggestion: "Name a test or command that must pass, or the output to expect from " + it + ".",
		question: "How will we know that it is done?", options: []string{"The existing tests pass", "A new test covers it"},
	}, {
		width: given(!e.cues.has(edge|definite), 0.3), asks: schema.AskEdgeCases,
		question: "What should " + it + " do with empty or invalid input, or when something it calls fails?",
	}}
	if e.reportsFault() || slices.ContainsFunc(e.actions, func(verb string) bool { return strings.EqualFold(verb, "fix") }) {
		return append(gaps, gap{
			width: 0.9 * shortOf(0.6, d.ContextCompleteness), asks: schema.AskExamples,
			issue: "It does not show the fault.", suggestion: "Paste the error or wrong output of " + it + ", and the input or steps that bring it about.",
			question: "What do you run, and what happens? Paste the error or the wrong output.",
		})
	}
	return append(gaps, gap{
		width: 0.6 * given(!e.call && !e.cues.has(example), shortOf(0.4, d.ContextCompleteness)), asks: schema.AskExamples,
		issue: "It gives no example.", suggestion: "Give one input to " + it + " and the result you want.",
		question: "Can you give one example of an input and the result you want?",
	})
}

func (e *evidence) writingGaps(score schema.PromptScore) []gap {
	d := score.Dimensions
	return []gap{{
		width: shortOf(0.35, d.Specificity), asks: schema.AskScope,
		issue: "The subject is not pinned down.", suggestion: "Name the exact subject or source, and what to leave out.",
		question: "What exactly should it cover, and what should it leave out?",
	}, {
		width: 0.8 * given(!e.cues.has(shape), 1-d.FormatSpec), asks: schema.AskFormat,
		issue: "The form of the answer is open.", suggestion: "Say what form the answer should take, such as a list, a table or JSON.",
		question: "What form should the answer take?", options: []string{"Prose", "A list", "A table", "JSON"},
	}, {
		width: 0.7 * shortOf(0.4, d.ConstraintClarity), asks: schema.AskConstraints,
		issue: "It sets no limits.", suggestion: "Give a length, and anything that the answer must or must not hold.",
		question: "How long should it be, and what must it include or avoid?",
	}, {
		width: given(!e.topics.has(audience) && (score.TaskType == writing || score.TaskType == summary), 0.5), asks: schema.AskAudience,
		question: "Who will read it?", options: []string{"Experts", "Newcomers", "Decision makers"},
	}, {
		width: given(!e.cues.has(example) && score.TaskType != answering, 0.3), asks: schema.AskExamples,
		question: "Is there an example of what you want?",
	}}
}

func (e *evidence) wordingGaps(score schema.PromptScore) []gap {
	missing, vagueWords := quoted(e.missing, "`"), quoted(e.vague, `"`)
	unclear := score.Dimensions.Ambiguity >= 0.25
	return []gap{{
		width: given(missing != "", 1), asks: schema.AskScope,
		issue: "Not in this repository: " + missing + ".", suggestion: "Correct " + missing + ", or ask for it to be created.",
		question: "The repository has no " + missing + ". Which file do you mean, or should it be created?",
	}, {
		width: given(e.stuffed, 0.7),
		issue: "Part of it is a list of keywords, which counts for nothing.", suggestion: "Say in sentences what should happen to what.",
	}, {
		width: given(vagueWords != "" && unclear, 0.55),
		issue: "Vague: " + vagueWords + ".", suggestion: "Replace " + vagueWords + " with what you mean.",
	}, {
		width: given(len(e.hedges) > 0 && unclear, 0.45),
		issue: "It leaves a choice undecided.", suggestion: "Decide what you want where it hedges, or say that either way will do.",
	}, {
		width: given(e.images || e.links && len(e.code) < 2 && unclear, 0.4),
		issue: "It leans on a link or an image.", suggestion: "Paste the part that matters as text.",
	}, {
		width: given(score.Complexity > splitAbove && !e.topics.has(priority), 0.6), asks: schema.AskPriority,
		issue: "It asks for many things at once.", suggestion: "Split it, or say which part comes first.",
		question: "Which part matters most, and which can wait?",
	}}
}

func quoted(items []string, mark string) string {
	if len(items) == 0 {
		return ""
	}
	return mark + strings.Join(items[:min(len(items), 3)], mark+", "+mark) + mark
}
