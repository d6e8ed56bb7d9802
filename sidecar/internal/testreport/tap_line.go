package testreport

import "strings"

var tapDirective = lazyPattern(`(?i)(?:^|[\s\pZ])#[\s\pZ]*(?:(skip\S*|todo\b)|time=)`)

// tapPoint is an "ok" or "not ok" line, with the diagnostics that follow it.
type tapPoint struct {
	// number is 0 when the line has none.
	number  int
	name    string
	outcome Outcome
	// opensGroup is set by a closing "{": the subtests follow, where they usually come first.
	opensGroup  bool
	diagnostics excerpt
}

func parseTAPPlan(text string) (planned int, ok bool) {
	rest, ok := strings.CutPrefix(text, "1..")
	if !ok || !startsWithDigit(rest) {
		return 0, false
	}
	planned, rest = cutNumber(rest)
	rest = strings.TrimSpace(rest)
	return planned, rest == "" || rest[0] == '#'
}

func parseTAPPoint(text string) (tapPoint, bool) {
	text, failed := strings.CutPrefix(text, "not ")
	rest, ok := strings.CutPrefix(text, "ok")
	// The go command's lines start with "ok" too.
	if !ok || rest != "" && rest[0] != ' ' || strings.HasPrefix(rest, "  \t") {
		return tapPoint{}, false
	}
	point := tapPoint{outcome: Passed}
	if failed {
		point.outcome = Failed
	}
	point.number, rest = cutNumber(strings.TrimSpace(rest))
	if strings.Contains(rest, "#") {
		// A name may end in a brace too, so one counts only after a directive.
		if at := tapDirective().FindStringSubmatchIndex(rest); at != nil {
			point.opensGroup = strings.HasSuffix(rest, " {")
			if at[2] >= 0 {
				point.outcome = Skipped
			}
			rest = rest[:at[0]]
		}
	}
	point.name = strings.ReplaceAll(strings.TrimPrefix(strings.TrimSpace(rest), "- "), `\#`, "#")
	return point, true
}

// field returns a top-level field of the YAML diagnostics. They are not parsed
// as YAML, since runners write them by hand and often get them wrong.
func (p *tapPoint) field(key string) string {
	_, rest, found := strings.Cut("\n"+dedent(p.diagnostics.String()), "\n"+key+":")
	if !found {
		return ""
	}
	value, rest, _ := strings.Cut(rest, "\n")
	if value = strings.TrimSpace(value); value != "" && value[0] != '|' && value[0] != '>' {
		return strings.Trim(value, `'"`)
	}
	end := 0
	for line := range strings.Lines(rest) {
		if key, _, isField := strings.Cut(line, ":"); isField && !strings.Contains(key, " ") {
			break
		}
		end += len(line)
	}
	return dedent(rest[:end])
}

var batsPlace = lazyPattern(`in test file (.+), line (\d+)\)`)

func (p *tapPoint) failure() (file string, line int, message string) {
	text := dedent(p.diagnostics.String())
	if match := batsPlace().FindStringSubmatch(text); match != nil {
		return match[1], number(match[2]), text
	}
	declaredIn, declaredAt := Locate("at "+p.field("location"), "")
	if file, line = Locate(p.field("stack"), declaredIn); file == "" {
		file, line = declaredIn, declaredAt
	}
	if file == "" {
		file, line = Locate(text, "")
	}
	if message = p.field("error"); message == "" {
		message = text
	}
	return file, line, message
}
