package testreport

import "strings"

// goOutput is what one Go test printed, kept so as to explain its failure.
type goOutput struct {
	// start is the output, as far as a message can hold it.
	start []byte
	// cause starts at the entry most likely to be the failure.
	cause excerpt
	rank  causeRank
}

// causeRank orders the entries that could explain a failure.
type causeRank int

const (
	noCause causeRank = iota
	// loggedLine is t.Log or t.Error, which print alike. The last wins, as t.Fatal must be last.
	loggedLine
	// markedError is an entry that the go command marked as an error.
	markedError
	crash
)

func (o *goOutput) size() int { return len(o.start) + o.cause.size() }

func (o *goOutput) write(text string, isError bool) {
	rank := rankGoLine(text, isError)
	if rank > o.rank || rank == loggedLine && o.rank == loggedLine {
		o.rank = rank
		o.cause.reset()
	}
	if o.rank != noCause {
		o.cause.add(text)
	}
	o.start = append(o.start, text[:min(len(text), maxMessageBytes-len(o.start))]...)
}

func rankGoLine(text string, isError bool) causeRank {
	if strings.HasPrefix(text, "panic: ") || strings.HasPrefix(text, "fatal error: ") {
		return crash
	}
	if isError {
		return markedError
	}
	if _, _, ok := cutGoLogEntry(text); ok {
		return loggedLine
	}
	return noCause
}

// cutGoLogEntry reads the place from "    cart_test.go:12: text".
func cutGoLogEntry(text string) (file string, line int, ok bool) {
	text, indent := unindent(text)
	place, _, _ := strings.Cut(text, " ")
	stem, after, found := strings.Cut(place, ".go:")
	if indent == 0 || !found {
		return "", 0, false
	}
	line, after = cutNumber(after)
	return stem + ".go", line, line > 0 && strings.HasPrefix(after, ":")
}

func (o *goOutput) failure() (file string, line int, message string) {
	cause := o.cause.String()
	if o.rank == crash {
		file, line = locate(cause, func(file string) bool { return strings.HasSuffix(file, "_test.go") })
		return file, line, cause
	}
	file, line, _ = cutGoLogEntry(cause)
	// Earlier entries may be errors too, so they stay if all of them fit.
	if o.rank == noCause || o.rank == loggedLine && len(o.start) < maxMessageBytes {
		return file, line, dedent(string(o.start))
	}
	return file, line, dedent(cause)
}

// cutGoPackageLine reads the go command's "ok" or "FAIL" line for a package.
func cutGoPackageLine(line string) (name, note string, failed, ok bool) {
	rest, passed := strings.CutPrefix(line, "ok  \t")
	if !passed {
		if rest, failed = strings.CutPrefix(line, "FAIL\t"); !failed {
			return "", "", false, false
		}
	}
	at := strings.IndexAny(rest, "\t ")
	if at <= 0 {
		return "", "", false, false
	}
	note = rest[at+1:]
	ok = startsWithDigit(note) || strings.HasPrefix(note, "(cached)") || strings.HasSuffix(strings.TrimSpace(note), " failed]")
	return rest[:at], note, failed, ok
}

func goOutcome(word string) (Outcome, bool) {
	switch word {
	case "pass", "PASS":
		return Passed, true
	case "fail", "FAIL":
		return Failed, true
	case "skip", "SKIP":
		return Skipped, true
	}
	return "", false
}
