package detect

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func randomText(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestPathsHoldEveryTransitiveDependency(t *testing.T) {
	const size = 7
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		content := files{"package.json": `{"workspaces":["p/*"]}`}
		var needs [size][size]bool
		for i := range size {
			other := random.IntN(size)
			needs[i][i], needs[i][other] = true, true
			form := []string{`"p%d":"*"`, `"x":"file:../%d"`, `"x":"npm:p%d@1"`}[random.IntN(3)]
			content[fmt.Sprintf("p/%d/package.json", i)] = fmt.Sprintf(`{"name":"p%d","scripts":{"test":"./t"},"dependencies":{`+form+`}}`, i, other)
		}
		for n := range size * size * size {
			via, from, to := n/size/size, n/size%size, n%size
			needs[from][to] = needs[from][to] || needs[from][via] && needs[via][to]
		}
		checks, _ := detectIn(testkit.NewFolder(t, content), content, "")
		for n := range size * size {
			from, to := n/size, n%size
			if got := covers(checks[from], fmt.Sprintf("p/%d/src/x.js", to)); got != needs[from][to] {
				t.Fatalf("seed %d: paths %q of package %d cover package %d: %t", seed, checks[from].Paths, from, to, got)
			}
		}
	}
}

func covers(check schema.Check, file string) bool {
	return slices.ContainsFunc(check.Paths, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
}

func TestAnyManifestGivesStableUniqueChecks(t *testing.T) {
	names := strings.Fields("go.mod go.work package.json tsconfig.json pnpm-workspace.yaml pyproject.toml requirements.txt Cargo.toml pom.xml build.gradle a.sln a.csproj Makefile test_a.py")
	pieces := []string{"..", "../", `..\`, `"`, "'", "\n", "\t", " ", ",", "/", "{", "}", "test:", "def test", "module a", "[workspace]", "\xff"}
	script := []string{"npm", "run", "test", "cd", "&&", "jest", "--watch", "-w", "a=b", "(", "'", "\u00a0", " ", " ", " ", " "}
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		content := files{"c/package.json": fmt.Sprintf(`{"scripts":{"test":"%s","lint":"%s"}}`, randomText(random, script, 12), randomText(random, script, 4))}
		for range 6 {
			content[[]string{"", "a/", "a/b/", "b/"}[random.IntN(4)]+names[random.IntN(len(names))]] = randomText(random, pieces, 20)
		}
		folder := testkit.NewFolder(t, content)
		checks, _ := detectIn(folder, content, "")
		again, _ := detectIn(folder, content, "")
		if diff := cmp.Diff(checks, again); diff != "" {
			t.Fatalf("seed %d: the order of files matters:\n%s", seed, diff)
		}
		seen := map[string]bool{}
		for _, check := range checks {
			if seen[check.Name] || check.Run == "" || strings.Contains(summary(check), folder.Dir) {
				t.Fatalf("seed %d: bad check %+v", seed, check)
			}
			seen[check.Name] = true
		}
	}
}

func TestQuotedWordsReachTheProgramUnchanged(t *testing.T) {
	if onWindows {
		t.Skip("commands are quoted for cmd.exe")
	}
	random := rand.New(rand.NewPCG(1, 2))
	script, want := "printf '<%s>'", ""
	for range 300 {
		word := randomText(random, strings.Split("a é'\"$`\\!*;&|(#~\n", ""), 8)
		script, want = script+" "+quote(word), want+"<"+word+">"
	}
	if got := testkit.NewFolder(t, nil).Run("sh", "-c", script); got != want {
		t.Error(cmp.Diff(want, got))
	}
}
