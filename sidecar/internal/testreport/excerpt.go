package testreport

import "strings"

const excerptBytes = 4096

// excerpt keeps the start and the end of a text of any length: a failure's
// message comes first, and its stack last.
type excerpt struct {
	head, tail []byte
	hasGap     bool
}

func (e *excerpt) addLine(line string) {
	e.add(line)
	e.add("\n")
}

func (e *excerpt) add(text string) {
	fits := min(len(text), excerptBytes-len(e.head))
	e.head = append(e.head, text[:fits]...)
	text = text[fits:]
	if len(e.tail)+len(text) > 2*excerptBytes {
		text = text[max(0, len(text)-excerptBytes):]
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-(excerptBytes-len(text)):]...)
		e.hasGap = true
	}
	e.tail = append(e.tail, text...)
}

func (e *excerpt) size() int { return len(e.head) + len(e.tail) }

func (e *excerpt) reset() { *e = excerpt{head: e.head[:0], tail: e.tail[:0]} }

func (e *excerpt) String() string {
	if e.hasGap {
		return string(e.head) + "\n…\n" + string(e.tail)
	}
	return string(e.head) + string(e.tail)
}

// recentLines keeps the last few lines, for a failure that is announced after its cause.
type recentLines struct {
	lines [16]string
	added uint
}

func (r *recentLines) add(line string) {
	if len(line) > maxNameBytes {
		line = clip(line)
	}
	r.lines[r.added%uint(len(r.lines))] = line
	r.added++
}

// take returns the lines and forgets them.
func (r *recentLines) take() string {
	var text strings.Builder
	size := uint(len(r.lines))
	for i := r.added - min(r.added, size); i < r.added; i++ {
		text.WriteString(r.lines[i%size] + "\n")
	}
	r.added = 0
	return text.String()
}
