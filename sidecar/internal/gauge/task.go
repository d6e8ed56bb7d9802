package gauge

import "strings"

const purposes = summarises | extracts | transforms | analyses

// The task types.
const (
	Coding    = "code_generation"
	general   = "general"
	answering = "question_answering"
	writing   = "creative_writing"
	summary   = "summarization"
)

func (e *evidence) noteTask(sentence []token) {
	var cues cue
	joined, leads := 0, true
	for _, each := range sentence {
		cues |= each.cues
		if e.purpose == 0 && e.sentences <= 2 && each.cues.has(purposes|action) {
			e.purpose = each.cues
		}
		if each.cues.has(action) && leads {
			e.actions.add(each.text)
		}
		leads = !each.cues.has(expected) // "it should show" asks for nothing more
		if each.cues.has(broad) {
			e.broad.add(each.text)
		}
		if each.cues.has(joins) {
			joined++
		}
	}
	if e.topics |= cues; cues.has(action) {
		e.joins = max(e.joins, joined)
	}
}

// taskType goes by the first verb, so that "fix the summary page" is no summary.
func (e *evidence) taskType() string {
	technical := e.topics.has(coding) || len(e.symbols) > 0 || len(e.code) > 1 || e.namedError
	switch {
	case e.topics.has(creative) && !technical && !e.purpose.has(purposes):
		return writing
	case e.purpose.has(summarises), e.purpose.has(adds) && e.topics.has(summarises) && !technical:
		return summary
	case e.purpose.has(analyses):
		return "analysis"
	case e.purpose.has(extracts) && !technical:
		return "data_extraction"
	case e.purpose.has(transforms) && !e.topics.has(coding):
		return "transformation"
	case e.opening.has(asks) && (!e.opening.has(condition) || !e.reportsFault()):
		return answering
	case technical, len(e.files) > 0, e.cues.has(action) && e.reportsFault(), e.purpose.has(action) && len(e.subject) > 0 && !e.purpose.has(moves):
		return Coding
	}
	return general
}

// complexity counts the separate things asked for. A long report of one fault is not complex.
func (e *evidence) complexity() float64 {
	beyondOne := func(items few, most int) float64 { return float64(min(max(0, len(items)-1), most)) }
	return Round(min(1, 0.1*float64(min(1, len(e.actions)))+0.12*beyondOne(e.actions, 4)+0.06*beyondOne(e.claimed, 3)+
		0.12*float64(min(len(e.broad), 4))+0.05*float64(min(e.joins, 3))))
}

// Parts lists the clauses of a prompt that each ask for a change, if there are several.
func Parts(text string) []string {
	const most = 12
	parts := []string{}
	breaks := strings.NewReplacer(", and ", "\n", ", then ", "\n", " and then ", "\n", ". ", "\n", "; ", "\n", ", ", "\n", " and ", "\n", "。", "\n")
	for clause := range strings.Lines(breaks.Replace(text)) {
		clause = strings.Trim(withoutBullet(strings.TrimSpace(clause)), "-*. ")
		if found := read(clause); found.opening.has(action) && found.words > 1 {
			if parts = append(parts, clause); len(parts) == most {
				break
			}
		}
	}
	if len(parts) < 2 {
		return []string{}
	}
	return parts
}
