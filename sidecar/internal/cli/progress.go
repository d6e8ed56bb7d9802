package cli

import (
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"loopllm/sidecar/internal/verify"
)

const redrawEvery = 100 * time.Millisecond

// liveProgress keeps one line of a terminal up to date until stop erases it.
func (s *screen) liveProgress() (report func(verify.Progress), stop func()) {
	if !s.escapes {
		return nil, func() {}
	}
	const eraseLine = "\r\x1b[K"
	var latest atomic.Pointer[verify.Progress]
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		frames, started, ticker := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Now(), time.NewTicker(redrawEvery)
		defer ticker.Stop()
		for frame := 0; ; frame++ {
			select {
			case <-quit:
				s.printf(eraseLine)
				return
			case <-ticker.C:
			}
			if progress := latest.Load(); progress != nil {
				line := fmt.Sprintf("%c %s  %s", frames[frame%len(frames)], progress, time.Since(started).Truncate(time.Second))
				s.printf("%s%s", eraseLine, s.oneRow(inline(line)))
			}
		}
	}()
	return func(progress verify.Progress) { latest.Store(&progress) }, func() {
		close(quit)
		<-done
	}
}

// oneRow cuts a line that would wrap, since only its last row could be erased.
func (s *screen) oneRow(line string) string {
	width, _, err := term.GetSize(int(s.file.Fd()))
	if runes := []rune(line); err == nil && width > 1 && len(runes) >= width {
		return string(runes[:width-1])
	}
	return line
}
