package main

import (
	"context"
	"os"
	"strconv"
	"strings"

	schema "loopllm/shared-schema"
)

const logBytes = 1 << 30

// Each script prints $1 bytes inside one passing test. The pass comes last, so a
// verdict that counts it has read everything.
const (
	plainLines = `echo '=== RUN   TestLoud'
yes '    loud_test.go:12: handled request 4711 for /api/orders in 3 ms with status 200' | head -c "$1"
` + plainEnding

	oneLine = `echo '=== RUN   TestLoud'
yes 'handled request 4711 for /api/orders in 3 ms with status 200' | tr -d '\n' | head -c "$1"
` + plainEnding

	plainEnding = `printf '\n--- PASS: TestLoud (1.00s)\nPASS\nok  \texample.test/loud\t1.000s\n'`

	goTestEvents = `event() { printf '{"Time":"2026-01-02T03:04:05.123456789Z","Action":"%s","Package":"example.test/loud"%s}\n' "$1" "$2"; }
event start
event run ',"Test":"TestLoud"'
line=$(event output ',"Test":"TestLoud","Output":"    loud_test.go:12: handled request 4711 for /api/orders in 3 ms with status 200\n"')
yes "$line" | head -n $(($1 / (${#line} + 1) + 1))
event pass ',"Test":"TestLoud"'
event output ',"Output":"PASS\n"'
event output ',"Output":"ok  \texample.test/loud\t1.000s\n"'
event pass`
)

func hugeLog(script string) measurement {
	return func(ctx context.Context, l *lab) (comparison, error) {
		generator := "sh loud.sh " + strconv.Itoa(logBytes)
		repo, err := l.newRepository(ctx, 1, "checks:\n  - {name: loud, run: "+generator+"}\n")
		if err != nil {
			return comparison{}, err
		}
		if err := repo.write("loud.sh", script); err != nil {
			return comparison{}, err
		}
		counted, err := execute(command(ctx, repo.root, "sh", "-c", generator+" | wc -c"))
		if err != nil {
			return comparison{}, err
		}
		size, _ := strconv.Atoi(strings.TrimSpace(counted.stdout)) // anything else is 0, which fails below
		if err := expect(size >= logBytes, "1 GB from the generator", counted.stdout); err != nil {
			return comparison{}, err
		}
		ours := func() (reading, error) { return verifyLoudTest(ctx, l, repo) }
		floor := func() (reading, error) {
			done, err := execute(command(ctx, repo.root, "sh", "-c", generator+" | cat >/dev/null"))
			return took(done.took), err
		}
		// One round takes seconds, and memory and size hardly vary.
		return schedule{rounds: 1}.compare(ours, floor)
	}
}

func verifyLoudTest(ctx context.Context, l *lab, repo *repository) (reading, error) {
	var verdict schema.Verdict
	done, err := l.loopllm(ctx, repo.root, &verdict, "verify")
	if err != nil {
		return nil, err
	}
	if err := expect(verdict.Status == schema.Verified && len(verdict.Checks) == 1 && verdict.Checks[0].Passed == 1, "one passed test", verdict); err != nil {
		return nil, err
	}
	log, err := os.Stat(verdict.Checks[0].Log)
	if err != nil {
		return nil, err
	}
	got := took(done.took)
	got[logSize] = float64(log.Size())
	got[peakMemory], err = peakBytes(done.state)
	return got, err
}
