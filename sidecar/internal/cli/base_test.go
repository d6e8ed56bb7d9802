//go:build unix

package cli_test

import (
	"fmt"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func monorepo(t *testing.T) project {
	t.Helper()
	return approvedProject(t, "api: test ! -e api/bug\nkind: command\npaths: [api]", "web: true\nkind: command\npaths: [web]")
}

func TestPathsSkipOnlyWhatAChangeCannotAffect(t *testing.T) {
	p := monorepo(t)
	if verdict := p.verify(schema.Verified); !verdict.EmptyChange || len(verdict.Notes) == 0 {
		t.Errorf("an empty change went unsaid: %+v", verdict)
	}
	p.wantRuns("api web")
	p.Write(testkit.Files{"web/a": ""})
	if skipped := p.verify(schema.Verified).NotChecked; len(skipped) != 1 || skipped[0].Name != "api" {
		t.Errorf("not checked: %v", skipped)
	}
	p.wantRuns("web")
	p.Write(testkit.Files{"README": ""})
	p.verify(schema.Verified)
	p.wantRuns("api web")
}

func TestACommitOnTheBranchIsPartOfTheChange(t *testing.T) {
	p := monorepo(t)
	main := p.Git("rev-parse", "HEAD")
	p.Git("checkout", "-qb", "work")
	p.Write(testkit.Files{"api/bug": ""})
	p.Commit("break the api")
	p.Write(testkit.Files{"web/a": ""})
	p.verify(schema.Verified, "--since", "HEAD")
	if got := p.verify(schema.Failed).Base; got != main {
		t.Errorf("base %s, want %s", got, main)
	}
}

func TestOnTheDefaultBranchTheBaseIsTheLastVerifiedCommit(t *testing.T) {
	p := monorepo(t)
	p.Write(testkit.Files{"api/a": ""})
	p.verify(schema.Verified)
	verified := p.Commit("verified, then committed")
	p.Write(testkit.Files{"api/bug": ""})
	p.Commit("break the api")
	p.Write(testkit.Files{"web/a": ""})
	if got := p.verify(schema.Failed).Base; got != verified {
		t.Errorf("base %s, want %s", got, verified)
	}
}

func TestWithoutABaseEveryCheckRuns(t *testing.T) {
	origin := monorepo(t)
	origin.Git("checkout", "-qb", "work")
	origin.Write(testkit.Files{"web/a": ""})
	origin.Commit("work")
	shallow := origin.in(testkit.NewFolder(t, nil))
	shallow.Git("clone", "-q", "--depth=1", "--no-single-branch", "file://"+origin.Dir, ".")
	shallow.Git("remote", "set-head", "origin", "main")
	_, complaint := shallow.want(2, "verify", "--since", "origin/main")
	wantText(t, complaint, "--unshallow")

	unborn := origin.in(testkit.NewRepo(t, nil))
	unborn.Write(testkit.Files{".loopllm.yml": origin.Read(".loopllm.yml")})
	for _, p := range []project{shallow, unborn} {
		if verdict := p.verify(schema.Verified); verdict.Base != "" || verdict.BaseReason == "" {
			t.Errorf("%+v", verdict)
		}
		p.wantRuns("api web")
	}
}

func TestADependencyAddedAfterInitStillCounts(t *testing.T) {
	const test = "package %s\n\nimport \"testing\"\n\nfunc TestIt(t *testing.T) {}\n"
	p := newProject(t, testkit.Files{
		"app/go.mod": "module app\n", "app/app_test.go": fmt.Sprintf(test, "app"),
		"lib/go.mod": "module lib\n", "lib/lib_test.go": fmt.Sprintf(test, "lib"), "lib/lib.go": "package lib\n\nconst N = 1\n",
	})
	p.want(0, "init", "--yes")
	p.Write(testkit.Files{
		"app/go.mod": "module app\n\nrequire lib v0.0.0\n\nreplace lib => ../lib\n",
		"app/app.go": "package app\n\nimport \"lib\"\n\nconst M = lib.N\n",
	})
	p.Commit("depend on lib")
	p.Write(testkit.Files{"lib/lib.go": "package lib\n"})
	p.verify(schema.Failed)
}

func TestAnEditElsewhereDoesNotHideACheckThatWasSeenToFail(t *testing.T) {
	p := monorepo(t)
	p.Write(testkit.Files{"api/bug": ""})
	p.Commit("red on main")
	p.verify(schema.Failed)
	p.Write(testkit.Files{"web/a": ""})
	p.verify(schema.Failed)

	p.Remove("api/bug")
	p.Commit("mended")
	p.verify(schema.Verified)
	p.Write(testkit.Files{"web/b": ""})
	p.runs()
	p.verify(schema.Verified)
	p.wantRuns("web")
}

func TestAProjectAddedAfterInitIsListedAsNotChecked(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	p.Write(testkit.Files{"web/package.json": `{"scripts": {"test": "node --test"}}`, "web/a.test.js": ""})
	wantText(t, fmt.Sprint(p.verify(schema.Verified).NotChecked), "npm test")
}

func TestTheKeyThatInitListsIsNoWork(t *testing.T) {
	p := newProject(t, testkit.Files{".loopllm.yml": checksFile("api: true\nkind: command\npaths: [api]", "web: true\nkind: command\npaths: [web]")})
	p.want(0, "init", "--yes")
	if !p.verify(schema.Verified).EmptyChange {
		t.Error("the change is not empty")
	}
	p.Write(testkit.Files{"web/a": ""})
	p.verify(schema.Verified)
	p.wantRuns("api web web")
}

func TestAPassSinceALaterCommitDoesNotStandForTheBranch(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	p.Git("checkout", "-qb", "work")
	p.Write(testkit.Files{"a.go": ""})
	p.Git("branch", "develop", p.Commit("one"))
	p.Git("branch", "backup")
	p.Git("update-ref", "refs/remotes/origin/develop", "develop")
	p.Write(testkit.Files{"b.go": ""})
	p.Commit("two")
	for since, code := range map[string]int{"HEAD": 4, "HEAD~": 4, "HEAD~2": 0, "main": 0, "develop": 0, "backup": 4} {
		p.verify(schema.Verified, "--since", since)
		p.want(code, "status")
	}
}

func TestAForkIsJudgedAgainstItsUpstreamWhenItsOwnBranchLags(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	p.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	p.Git("checkout", "-qb", "work")
	p.Write(testkit.Files{"theirs.go": ""})
	theirs := p.Commit("upstream's")
	p.Git("update-ref", "refs/remotes/upstream/main", theirs)
	p.Write(testkit.Files{"mine.go": ""})
	p.Commit("mine")
	if verdict := p.verify(schema.Verified); verdict.Base != theirs {
		t.Errorf("the base is the %s", verdict.BaseReason)
	}
}

func TestACloneOfOneBranchSaysThatItsCommitsWereNotJudged(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	p.Git("branch", "work")
	clone := p.in(testkit.NewFolder(t, nil))
	clone.Git("clone", "-q", "--single-branch", "--branch=work", p.Dir, ".")
	wantText(t, fmt.Sprint(clone.verify(schema.Verified).NotChecked), "no default branch")
}
