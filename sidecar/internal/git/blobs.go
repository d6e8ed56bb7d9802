package git

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
)

// blobsIdle is how long an unused git process is kept.
const blobsIdle = 30 * time.Second

// Blobs reads files by their id through one git process, which costs far less than one for each.
// It is safe for concurrent use.
type Blobs struct {
	git client

	mu      sync.Mutex
	process *exec.Cmd
	asking  io.WriteCloser
	answers *bufio.Reader
	idle    *time.Timer
}

// Blobs starts no process until it is needed.
func (o *Objects) Blobs() *Blobs { return &Blobs{git: o.git} }

// Read returns a blob. It reports false for one of more than limit bytes.
func (b *Blobs) Read(id string, limit int) ([]byte, bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.process == nil {
		if err := b.start(); err != nil {
			return nil, false, fmt.Errorf("cannot run git: %w", err)
		}
	}
	b.idle.Reset(blobsIdle)
	content, fits, err := b.ask(id, limit)
	if !fits {
		b.stop() // the rest of its answer is not worth reading
	}
	return content, fits, err
}

func (b *Blobs) start() (err error) {
	process := exec.Command("git", "cat-file", "--batch")
	process.Dir, process.Env = b.git.dir, b.git.withEnv("GIT_FLUSH=1").env
	if b.asking, err = process.StdinPipe(); err != nil {
		return err
	}
	answers, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err == nil {
		b.process, b.answers, b.idle = process, bufio.NewReaderSize(answers, 64<<10), time.AfterFunc(blobsIdle, b.Close)
	}
	return err
}

func (b *Blobs) ask(id string, limit int) ([]byte, bool, error) {
	_, _ = io.WriteString(b.asking, id+"\n") // if git has gone, there is no answer either
	header, _ := b.answers.ReadString('\n')
	size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(header, id+" blob ")))
	if err != nil {
		return nil, false, fmt.Errorf("git cat-file cannot read the blob %s: %q", id, header)
	} else if size > limit {
		return nil, false, nil
	}
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(b.answers, content)
	return content[:size], err == nil, err
}

// Close ends the process. A later Read starts another.
func (b *Blobs) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stop()
}

func (b *Blobs) stop() {
	if b.process != nil {
		b.idle.Stop()
		_ = b.process.Process.Kill()
		_ = b.process.Wait() // it reports the kill
		b.process = nil
	}
}
