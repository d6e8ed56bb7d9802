package prompt_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/prompt"
	"loopllm/sidecar/internal/testkit"
	"loopllm/sidecar/internal/workspace"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const (
	vague    = "write me some code"
	specific = "add retry with backoff to download(); raise after 3 tries"
)

// open has its own connections to the store, as another process would.
func open(t *testing.T, home, dir string) *workspace.Workspace {
	finder := workspace.NewFinderAt(home)
	t.Cleanup(func() { finder.Close() })
	return testkit.Must(finder.Open(t.Context(), dir))
}

func plainFolder(t *testing.T) *workspace.Workspace { return open(t, t.TempDir(), t.TempDir()) }

func intercept(t *testing.T, ws *workspace.Workspace, text, label string, served ...string) schema.Intercepted {
	return testkit.Must(prompt.Intercept(t.Context(), ws, schema.InterceptArgs{Prompt: text, SessionContext: label},
		func(tool string) bool { return slices.Contains(served, strings.TrimPrefix(tool, "loopllm_")) }))
}

func TestNamedPathsAreCheckedInsideTheRepositoryOnly(t *testing.T) {
	outside := testkit.NewFolder(t, testkit.Files{"there.py": ""})
	repo := testkit.NewRepo(t, testkit.Files{"src/net/client.py": "", "src/gone.py": "", ".gitignore": "dist/\n"})
	repo.Write(testkit.Files{"dist/app.js": ""})
	testkit.Must(0, os.Symlink(outside.Dir, repo.Path("link")))
	ws := open(t, t.TempDir(), repo.Dir)
	isMissing := func(path string) bool {
		return strings.Contains(strings.Join(testkit.Must(prompt.Score(t.Context(), ws, "fix the retry in "+path)).Issues, " "), "Not in this repository")
	}
	for path, want := range map[string]bool{
		"src/net/client.py": false, "./src/net/client.py:12": false, `src\net\client.py`: false, "client.py": false, "net/client.py": false,
		"src/net/": false, "dist/app.js": false, repo.Path("src/gone.py"): false,
		"src/client.py": true, "lient.py": true, "src/web/": true, repo.Path("src/other.py"): true,
		// What lies outside gets one answer, whether it exists or not.
		outside.Path("there.py"): false, outside.Path("absent.py"): false, "../absent.py": false, "link/there.py": false, "link/absent.py": false,
	} {
		if isMissing(path) != want {
			t.Errorf("%s: missing should be %v", path, want)
		}
	}
	repo.Write(testkit.Files{"src/fresh.py": ""})
	repo.Remove("src/gone.py")
	if isMissing("fresh.py") || !isMissing("gone.py") {
		t.Error("an old listing answered")
	}
	found, lost := testkit.Must(prompt.Score(t.Context(), ws, "fix src/fresh.py")), testkit.Must(prompt.Score(t.Context(), ws, "fix src/gone.py"))
	if noRepo := testkit.Must(prompt.Score(t.Context(), plainFolder(t), "fix src/gone.py")); lost.QualityScore > found.QualityScore-0.1 || noRepo.QualityScore != found.QualityScore {
		t.Errorf("found %v, missing %v, with no repository %v", found.QualityScore, lost.QualityScore, noRepo.QualityScore)
	}
}

func TestInterceptPointsOnlyToServedTools(t *testing.T) {
	ws := plainFolder(t)
	const large = "Build an authentication system with OAuth in auth.py, migrate the database, add a frontend, write tests, and deploy it"
	for _, c := range []struct {
		text, served, next string
		asks               bool
	}{
		{vague, "elicitation_start loop_start", "elicitation_start", false},
		{vague, "loop_start", "loop_start", true},
		{vague, "", "", true},
		{large, "plan_tasks loop_start", "plan_tasks", false},
		{large, "plan_tasks dag_compile", "dag_compile", false},
		{large, "loop_start", "loop_start", false},
		{specific, "refine loop_start", "loop_start", false},
		{specific, "refine", "refine", false},
	} {
		got := intercept(t, ws, c.text, "", strings.Fields(c.served)...)
		if strings.TrimPrefix(got.NextTool, "loopllm_") != c.next || (len(got.Questions) > 0) != c.asks ||
			strings.Contains(strings.ReplaceAll(got.Guidance, "loopllm_"+c.next+".", ""), "loopllm_") {
			t.Errorf("%q with %q: %+v", c.text, c.served, got)
		}
	}
}

func TestRatingsTrainTheRatedPromptForEveryProcess(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	scorer := open(t, home, dir)
	if _, err := prompt.Rate(t.Context(), scorer.Store, schema.FeedbackArgs{Rating: 3}); err == nil {
		t.Error("rated nothing")
	}
	rated, last := testkit.Must(prompt.Record(t.Context(), scorer, "fix download()")), intercept(t, scorer, specific, "")
	var raters sync.WaitGroup
	for range 4 {
		ws := open(t, home, dir)
		raters.Go(func() {
			for range 5 {
				testkit.Must(prompt.Rate(t.Context(), ws.Store, schema.FeedbackArgs{Rating: 5, PromptID: rated.PromptID}))
			}
		})
	}
	raters.Wait()
	if now := testkit.Must(prompt.Score(t.Context(), scorer, "fix download()")); now.QualityScore < rated.QualityScore+0.05 {
		t.Errorf("from %v to %v", rated.QualityScore, now.QualityScore)
	}
	if got := testkit.Must(prompt.Rate(t.Context(), open(t, home, dir).Store, schema.FeedbackArgs{Rating: 2})); got.PromptID != last.PromptID || got.WeightUpdate.NUpdates != 21 {
		t.Errorf("got %+v", got)
	}
	for _, bad := range []schema.FeedbackArgs{{Rating: 0}, {Rating: 6}, {Rating: 3, PromptID: 99}} {
		if _, err := prompt.Rate(t.Context(), scorer.Store, bad); err == nil {
			t.Errorf("took %+v", bad)
		}
	}
	if newest := testkit.Must(prompt.Last(t.Context(), scorer.Store)); newest.Rating != 2 || newest.Text != specific {
		t.Errorf("got %+v", newest)
	}
}

func TestStatsAndHistory(t *testing.T) {
	ws := plainFolder(t)
	if stats := testkit.Must(prompt.Stats(t.Context(), ws.Store, 0)); stats.Trend != schema.TrendNoData || len(stats.WeakAreas)+len(stats.StrongAreas) > 0 {
		t.Errorf("got %+v", stats)
	}
	for _, text := range []string{specific, vague, vague, specific, specific} {
		intercept(t, ws, text, text[:3])
	}
	testkit.Must(prompt.Score(t.Context(), ws, vague))
	stats := testkit.Must(prompt.Stats(t.Context(), ws.Store, 4))
	if stats.TotalPrompts != 5 || stats.Trend != schema.TrendImproving || stats.Sparkline != "▁▁▆▆" || stats.GradeDistribution["F"] != 2 ||
		!slices.Contains(stats.WeakAreas, "format_spec") {
		t.Errorf("got %+v", stats)
	}
	for args, want := range map[schema.HistoryArgs][]int64{
		{}: {5, 4, 3, 2, 1}, {Limit: 2}: {5, 4}, {SessionContext: "wri"}: {3, 2}, {MinScore: 0.5}: {5, 4, 1}, {SessionContext: "wri", MinScore: 0.5}: nil,
	} {
		var ids []int64
		for _, entry := range testkit.Must(prompt.History(t.Context(), ws.Store, args)).History {
			ids = append(ids, entry.ID)
		}
		if !slices.Equal(ids, want) {
			t.Errorf("%+v: got %v", args, ids)
		}
	}
}

func onDisk(home, text string) (files []string) {
	for _, path := range testkit.Must(filepath.Glob(filepath.Join(home, "projects", "*", "*"))) {
		if testkit.Must(os.Stat(path)).Mode().IsRegular() && strings.Contains(string(testkit.Must(os.ReadFile(path))), text) {
			files = append(files, filepath.Base(path))
		}
	}
	return files
}

func TestClearingOneContextErasesItAndKeepsTheRest(t *testing.T) {
	home := t.TempDir()
	ws := open(t, home, t.TempDir())
	// Enough to split pages, which leaves copies behind.
	for n := range 200 {
		intercept(t, ws, "fix heron_"+strings.Repeat("x", n*7), "work")
		intercept(t, ws, "fix otter_pond", "play")
	}
	testkit.Must(prompt.StartElicitation(t.Context(), ws, "fix heron_", nil))
	kept := testkit.Must(prompt.StartElicitation(t.Context(), ws, "fix otter_pond", nil))
	if got := testkit.Must(prompt.Clear(t.Context(), ws, "work")); got.Deleted != 200 || len(onDisk(home, "heron_")) > 0 || len(onDisk(home, "otter_")) == 0 {
		t.Errorf("got %+v, and traces in %v", got, onDisk(home, "heron_"))
	}
	testkit.Must(prompt.Finish(t.Context(), ws.Store, kept.SessionID))
	testkit.Must(prompt.Clear(t.Context(), ws, ""))
	if id := intercept(t, ws, vague, "").PromptID; id <= 400 {
		t.Errorf("the id %d was used before", id)
	}
}

func TestBadPromptsAreRefused(t *testing.T) {
	for text, want := range map[string]string{" ": "empty", strings.Repeat("a", prompt.MaxBytes+1): "limit"} {
		if _, err := prompt.Record(t.Context(), plainFolder(t), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALargeTreeIsNotListedForEveryPrompt(t *testing.T) {
	files := testkit.Files{}
	for n := range 5001 {
		files["src/"+strconv.Itoa(n)+".py"] = ""
	}
	repo := testkit.NewRepo(t, nil)
	repo.Write(files)
	ws := open(t, t.TempDir(), repo.Dir)
	want := testkit.Must(prompt.Score(t.Context(), ws, "fix 7.py and absent.py"))
	t.Setenv("PATH", "") // a second listing would fail, and then nothing is missing
	if got := testkit.Must(prompt.Score(t.Context(), ws, "fix 8.py and absent.py")); got.Issues[0] != want.Issues[0] || !strings.HasSuffix(got.Issues[0], ": `absent.py`.") {
		t.Errorf("got %q, and before %q", got.Issues, want.Issues)
	}
}
