package testreport

// stream shows one source's lines to the readers of every format.
type stream struct {
	prefix  string
	formats []format
	events  *goEvents
	// owner is the reader whose runner is mid-run.
	owner reader
	// replayed is set when a wrapper printed these lines from its cache.
	replayed bool
}

func newStream(prefix string, spent *budget) *stream {
	events := newGoEvents(spent)
	return &stream{prefix: prefix, formats: newFormats(spent, events), events: events}
}

// read also returns the line's `go test -json` event, if it is one.
func (s *stream) read(line string) (*goEvent, bool) {
	if s.owner != nil {
		if !s.owner.read(line) {
			s.owner = nil
		}
		return nil, false
	}
	if event, ok := s.events.readEvent(line); ok {
		return event, true
	}
	for i := range s.formats {
		if r := s.formats[i].reader; r.read(line) {
			s.owner = r
			break
		}
	}
	return nil, false
}

func (s *stream) isIdle() bool {
	for _, f := range s.formats {
		if _, recognised := f.reader.results(); recognised {
			return false
		}
	}
	return s.owner == nil
}

func (s *stream) finish() (report Report, sources []string) {
	s.owner = nil
	for _, f := range s.formats {
		f.reader.finish()
		if part, recognised := f.reader.results(); recognised {
			report.absorb(part)
			sources = append(sources, f.source)
		}
	}
	if s.replayed && len(sources) > 0 {
		return Report{Cached: []string{s.prefix}}, sources
	}
	return report, sources
}
