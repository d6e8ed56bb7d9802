package project_test

import (
	"os"
	"strings"
	"testing"

	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func TestEverySpellingOfARemoteIsOneProject(t *testing.T) {
	home := project.Home(t.TempDir())
	want := home.Project("https://example.com/team/app", "/one/.git").ID
	for _, remote := range []string{
		"https://user:secret@Example.com/Team/app.git/",
		"git@example.com:team/app.git",
		"example.com:/team/app",
		"ssh://git@example.com:2222/team/app.git",
	} {
		if got := home.Project(remote, "/two/.git").ID; got != want {
			t.Errorf("%s gave %s, want %s", remote, got, want)
		}
	}
	if home.Project("https://example.com/other/app", "/one/.git").ID == want {
		t.Error("another remote has the same id")
	}
	if home.Project("../up", "/one/.git") == home.Project("../up", "/two/.git") {
		t.Error("a relative remote joined two clones")
	}
}

func TestTheVariableNamesTheProjectAndStaysInsideHome(t *testing.T) {
	t.Setenv("LOOPLLM_PROJECT", "../../x/..")
	home := project.Home(t.TempDir())
	got := home.Project("a:b", "/one")
	if got != home.Project("c:d", "/two") || strings.ContainsAny(got.ID, "./") {
		t.Errorf("got %+v", got)
	}
}
