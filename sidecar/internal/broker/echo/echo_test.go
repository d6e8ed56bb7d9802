package echo_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"loopllm/sidecar/internal/broker/echo"
)

func strike(t *testing.T, file, output string) string {
	t.Helper()
	finder := echo.In(output)
	if err := finder.SeekFile(strings.NewReader(file)); err != nil {
		t.Fatal(err)
	}
	return echo.Strike(output, finder.Echoes(), "X")
}

func TestWhatAProgramPrintsOfAFileIsStruck(t *testing.T) {
	for file, printed := range map[string]string{
		"def f():\r\n    return margin * 1.07\r\n":              ">       return margin * 1.07",
		"export DB_HOST=vault.corp  # the live one\n":           "cannot reach vault.corp:5432",
		`{"a":1,"buyer":"Acme Holdings"}`:                       "{'buyer': 'Acme Holdings'}",
		"\xff\xfek\x00:\x00 \x00h\x00u\x00n\x00t\x00e\x00r\x00": "got hunter",
	} {
		if got := strike(t, file, "before\n"+printed+"\n"+printed+"\nafter\n"); got != "before\nX\nafter\n" {
			t.Errorf("%q: got %q", file, got)
		}
	}
	const output = "ok: true\n} else {\n3 passed"
	if got := strike(t, "ok = true\n}\n\n\x00\n3 passed\n", output); got != output {
		t.Errorf("got %q", got)
	}
}

func TestAnyLongStretchOfALineIsStruck(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		line := make([]byte, 100+random.IntN(40_000))
		for i := range line {
			line[i] = byte('a' + random.IntN(26))
		}
		from := random.IntN(len(line) - 64)
		if got := strike(t, string(line), "..."+string(line[from:from+64])+"..."); got != "X" {
			t.Fatalf("64 bytes at %d of %d were shown", from, len(line))
		}
	}
}
