package runner

import (
	"bytes"
	"io"
)

const (
	maxLineBytes = 64 << 10
	tailBytes    = 4 << 10
)

// lineWriter splits a stream into lines, and logs what read makes of each. Of
// an overlong line, read sees the start and the log gets the rest unchanged.
type lineWriter struct {
	read func(line []byte) (readable []byte)
	log  io.Writer

	partial  []byte
	overlong bool
	// batch spares the log a write for every line.
	batch []byte
	// tail is the end of the stream.
	tail []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	w.tail = append(w.tail, p[max(0, len(p)-tailBytes):]...)
	w.tail = append(w.tail[:0], w.tail[max(0, len(w.tail)-tailBytes):]...)
	for rest := p; len(rest) > 0; {
		text, after, ended := bytes.Cut(rest, []byte{'\n'})
		w.take(text, ended)
		rest = after
	}
	return len(p), w.writeBatch()
}

func (w *lineWriter) take(text []byte, ended bool) {
	if room := maxLineBytes - len(w.partial); !w.overlong && len(text) > room {
		w.batch = append(w.batch, w.read(append(w.partial, text[:room]...))...)
		w.partial, w.overlong, text = w.partial[:0], true, text[room:]
	}
	switch {
	case w.overlong:
		w.batch = append(w.batch, text...)
		if ended {
			w.batch, w.overlong = append(w.batch, '\n'), false
		}
	case !ended:
		w.partial = append(w.partial, text...)
	default:
		if len(w.partial) > 0 {
			text = append(w.partial, text...)
			w.partial = text[:0]
		}
		if readable := w.read(text); readable != nil {
			w.batch = append(append(w.batch, readable...), '\n')
		}
	}
}

// flush ends a last line that has no newline.
func (w *lineWriter) flush() {
	if len(w.partial) > 0 {
		w.take(nil, true)
		_ = w.writeBatch() // The results do not depend on the log.
	}
}

func (w *lineWriter) writeBatch() error {
	if len(w.batch) == 0 {
		return nil
	}
	_, err := w.log.Write(w.batch)
	w.batch = w.batch[:0]
	return err
}
