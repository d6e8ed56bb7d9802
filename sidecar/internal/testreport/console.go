package testreport

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

// maxStreams bounds how many wrapper prefixes are followed at once.
const maxStreams = 256

// Console reads a check's combined stdout and stderr as it streams by. Its
// methods may be called from different goroutines.
type Console struct {
	mutex sync.Mutex
	spent budget
	// streams[0] is the output without a prefix. Each other is what one wrapper prefix carries.
	streams    []*stream
	byPrefix   map[string]*stream
	overflowed bool
	scratch    []byte
}

// NewConsole returns a Console that has seen no output.
func NewConsole() *Console {
	c := &Console{byPrefix: map[string]*stream{}}
	c.streams = []*stream{newStream("", &c.spent)}
	return c
}

// Line takes one line without its newline, and keeps no reference to it. It
// returns what belongs in the human log: the line itself, the text of a
// `go test -json` event, or nil for nothing.
func (c *Console) Line(line []byte) (readable []byte) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	text, direct := c.visibleText(line), c.streams[0]
	if prefix, rest, ok := cutWrapperPrefix(text); ok && direct.owner == nil {
		c.readWrapped(prefix, rest)
	} else if event, isEvent := direct.read(text); isEvent {
		return event.readable()
	}
	if line == nil {
		return []byte{}
	}
	return line
}

// visibleText is what a terminal would be left showing.
func (c *Console) visibleText(line []byte) string {
	line = bytes.TrimPrefix(line, []byte("\ufeff")) // as from printing a report that PowerShell saved
	if bytes.IndexByte(line, escape) >= 0 {
		c.scratch = stripEscapes(c.scratch[:0], line)
		line = c.scratch
	}
	if bytes.IndexByte(line, '\r') >= 0 {
		line = bytes.TrimRight(line, "\r")
		line = line[bytes.LastIndexByte(line, '\r')+1:]
	}
	return string(line)
}

func (c *Console) readWrapped(prefix, line string) {
	wrapped := c.byPrefix[prefix]
	if wrapped == nil {
		if !c.makeRoom() {
			c.overflowed = true
			return
		}
		wrapped = newStream(clip(prefix), &c.spent)
		c.byPrefix[wrapped.prefix] = wrapped
		c.streams = append(c.streams, wrapped)
	}
	wrapped.replayed = wrapped.replayed || announcesReplay(line)
	wrapped.read(line)
}

// makeRoom forgets the oldest prefix that carried no tests, as a log's own labels do not.
func (c *Console) makeRoom() bool {
	if len(c.streams) <= maxStreams {
		return true
	}
	at := 1 + slices.IndexFunc(c.streams[1:], (*stream).isIdle)
	if at == 0 {
		return false
	}
	delete(c.byPrefix, c.streams[at].prefix)
	c.streams = slices.Delete(c.streams, at, at+1)
	return true
}

// Report ends the reading. It adds up the results of every runner whose output
// was recognised, and names them in source. If there was none, ok is false.
func (c *Console) Report() (report Report, source string, ok bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var sources []string
	for _, s := range c.streams {
		part, partSources := s.finish()
		report.absorb(part)
		for _, name := range partSources {
			if !slices.Contains(sources, name) {
				sources = append(sources, name)
			}
		}
	}
	if c.overflowed {
		report.markIncomplete("the output mixes more test runs than can be followed")
	}
	return report, strings.Join(sources, ", "), len(sources) > 0
}

// Counts gives running totals, for live progress.
func (c *Console) Counts() (passed, failed, skipped int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, s := range c.streams {
		if s.replayed {
			continue
		}
		for _, f := range s.formats {
			report, _ := f.reader.results()
			passed, failed, skipped = passed+report.Passed, failed+report.Failed, skipped+report.Skipped
		}
	}
	return passed, failed, skipped
}
