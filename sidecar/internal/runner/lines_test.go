package runner

import (
	"bytes"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestLinesDoNotDependOnHowWritesAreCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		var text strings.Builder
		var want, got []string
		for i := range 12 {
			length := []int{0, 1, 80, maxLineBytes - 1, maxLineBytes, maxLineBytes + 1, 3 * maxLineBytes}[random.IntN(7)]
			line := strings.Repeat(string(rune('a'+i)), length)
			text.WriteString(line + "\n")
			want = append(want, line[:min(length, maxLineBytes)])
		}
		var log bytes.Buffer
		writer := lineWriter{log: &log, read: func(line []byte) []byte {
			got = append(got, string(line))
			return append([]byte{}, line...)
		}}
		for rest := []byte(text.String() + "last"); len(rest) > 0; {
			size := min(len(rest), 1+random.IntN(1<<random.IntN(19)))
			if _, err := writer.Write(rest[:size]); err != nil {
				t.Fatal(err)
			}
			rest = rest[size:]
		}
		writer.flush()
		if !slices.Equal(got, append(want, "last")) || log.String() != text.String()+"last\n" {
			t.Fatalf("read %d lines, want %d; logged %d bytes, want %d", len(got), len(want)+1, log.Len(), text.Len()+5)
		}
	}
}

func TestAGigabyteWithNoNewlineIsNotKept(t *testing.T) {
	dir := t.TempDir()
	session, err := Prepare(Spec{Command: "true", Root: dir, Dir: dir, Scratch: t.TempDir()}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	chunk := bytes.Repeat([]byte("x"), 32<<10)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range (1 << 30) / len(chunk) {
		if _, err := session.Write(chunk); err != nil {
			t.Fatal(err)
		}
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 10<<20 {
		t.Errorf("allocated %d bytes", allocated)
	}
}
