//go:build unix

package cli_test

import (
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func TestFilesThatACheckWritesAreLeftOut(t *testing.T) {
	p := approvedProject(t, `unit: mkdir -p __pycache__ coverage; echo $$ | tee junit.xml out.log run-$$.tmp __pycache__/$$.pyc coverage/report.js; `+passingTAP)
	for range 2 {
		verdict := p.verify(schema.Verified)
		wantText(t, strings.Join(verdict.Notes, " "), ".gitignore", "__pycache__/")
		if verdict.Tree != p.Git("rev-parse", "HEAD^{tree}") {
			t.Errorf("the tree holds outputs: %+v", verdict)
		}
		p.wantRuns("unit")
		p.want(0, "status")
	}

	// An output that someone else has edited counts, until the check writes it again.
	p.Write(testkit.Files{"out.log": "by hand", "__pycache__/other.pyc": ""})
	if report := asJSON[schema.StatusReport](p, 4, "status"); strings.Join(report.Changed, " ") != "out.log" {
		t.Errorf("%+v", report)
	}
	if !p.verify(schema.Verified).EmptyChange {
		t.Error("the output was not left out again")
	}
	p.wantRuns("unit")
}

func TestAnOutputFromBeforeTheFirstRunIsLearned(t *testing.T) {
	p := approvedProject(t, `unit: echo $$ > cover.out; echo $$ > stamp.py; `+passingTAP)
	p.Write(testkit.Files{"cover.out": "from a run by hand"})
	if !p.verify(schema.Verified).EmptyChange {
		t.Error("the tree holds outputs")
	}
	p.wantRuns("unit unit")
	p.verify(schema.Verified)
	p.wantRuns("unit")
}

func TestAFormatterCausesOneMoreRunOnItsTree(t *testing.T) {
	p := approvedProject(t, "format: gofmt -w .\nkind: command", "unit: "+passingTAP)
	p.Write(testkit.Files{"main.go": "package   other\n", "new.go": "package   other\n"})
	verdict := p.verify(schema.Verified)
	p.wantRuns("format unit format unit")
	p.Commit("formatted")
	if verdict.Tree != p.Git("rev-parse", "HEAD^{tree}") {
		t.Error("the verdict is not for the formatted tree")
	}
}

func TestSourceThatAppearsDuringARunIsChecked(t *testing.T) {
	p := approvedProject(t, "unit: test ! -e build/late_test.go && touch build/late_test.go\nkind: command")
	p.Write(testkit.Files{"build/build.go": ""})
	p.Commit("a package called build")
	p.verify(schema.Failed)
}

func TestDataThatAppearsDuringARunIsChecked(t *testing.T) {
	p := approvedProject(t, "unit: test ! -e prices.json && touch prices.json\nkind: command")
	if verdict := p.verify(schema.Failed); verdict.EmptyChange || strings.Contains(strings.Join(verdict.Notes, " "), ".gitignore") {
		t.Errorf("the file was taken for an output: %+v", verdict)
	}
}

func TestDataThatTwoRunsWriteIsAnOutput(t *testing.T) {
	for name, line := range map[string]string{"the same": "echo same >times.json", "a new name": "touch times-$$.json", "a new folder": "mkdir t$$; touch t$$/times.json"} {
		t.Run(name, func(t *testing.T) {
			p := approvedProject(t, "unit: "+line+"; "+passingTAP)
			if verdict := p.verify(schema.Verified); !verdict.EmptyChange {
				t.Errorf("the tree holds outputs: %+v", verdict)
			}
			p.wantRuns("unit unit")
			p.want(0, "status")
		})
	}
}

func TestAStashDuringARunDoesNotVerifyWhatWasStashed(t *testing.T) {
	p := approvedProject(t, `unit: ! mkdir "$OUTSIDE/once" || { git stash -q; trap 'git stash pop -q' EXIT; }; ! grep -q bug main.go`+"\nkind: command")
	p.Write(testkit.Files{"main.go": "bug"})
	p.verify(schema.Failed)
}

func TestATreeThatKeepsMovingIsUnverified(t *testing.T) {
	for _, file := range []string{"main.go", "untracked.go"} {
		t.Run(file, func(t *testing.T) {
			p := approvedProject(t, "unit: echo $$ >> "+file+"; "+passingTAP)
			p.Write(testkit.Files{file: "mine"})
			wantText(t, p.verify(schema.Unverified).Summary, "kept changing", file)
			p.wantRuns("unit unit")
		})
	}
}
