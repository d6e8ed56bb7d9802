package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/runner"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

// project returns a place even when git cannot find one, so that the hosts still get examined.
func (v *visit) project(ctx context.Context) workspace.Place {
	hasGit := v.git(ctx)
	place, err := v.Finder.Locate(ctx, v.Dir)
	switch {
	case err != nil:
		if hasGit {
			v.fail("repository", err.Error(), "Run `git status` here, and mend what it reports.")
		}
		root, _ := filepath.Abs(v.Dir)
		return workspace.Place{Root: root, Home: v.Finder.Home()}
	case place.Repo == nil:
		v.warn("repository", place.Root+" is not in a git repository, so no project was examined.", "Run this in your project, after `git init` if it is new.")
	default:
		v.ok("repository", place.Root)
		v.store(ctx, place)
		v.policy(ctx, place)
	}
	return place
}

func (v *visit) git(ctx context.Context) bool {
	const fix = "Install git 2.31 or later, and put it on PATH."
	version, err := git.Version(ctx)
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // what cannot be read counts as old
	switch {
	case err != nil:
		v.fail("git", err.Error(), fix)
	case major < 2 || major == 2 && minor < 31:
		v.fail("git", version+" is too old.", fix)
	default:
		v.ok("git", version)
		return true
	}
	return false
}

func (v *visit) store(ctx context.Context, place workspace.Place) {
	if _, err := os.Stat(place.DB); errors.Is(err, fs.ErrNotExist) {
		v.ok("store", "None yet. The first verdict makes "+place.DB)
		return
	}
	var pause *schema.Pause
	ws, err := v.Finder.Enter(ctx, place)
	if err == nil {
		err = ws.Store.CheckIntegrity(ctx)
	}
	if err == nil {
		v.consultations, err = ws.Store.Consultations(ctx, ws.Root)
	}
	if err == nil {
		pause, err = ws.Store.Pause(ctx)
	}
	if err != nil {
		fix := cmp.Or(workspace.Remedy(err), "if a newer loopllm wrote it, upgrade. Otherwise check its permissions, or move it aside to start a new one")
		v.fail("store", err.Error(), strings.ToUpper(fix[:1])+fix[1:]+".")
		return
	}
	v.ok("store", place.DB)
	if pause != nil {
		v.warn("hooks", "They have been paused in this project since "+pause.From+".", "Run `loopllm resume`.")
	}
}

const approveAgain = "A person can run `loopllm init` in a terminal to approve"

func (v *visit) policy(ctx context.Context, place workspace.Place) {
	policy, err := verify.ReadPolicy(ctx, place)
	if problem := errors.Join(err, policy.FileError); problem != nil {
		v.fail("checks", problem.Error(), "Mend the file. `loopllm config --schema` describes "+config.FileName+".")
	}
	v.watched = policy.Approval != nil
	switch {
	case err != nil:
		return
	case len(policy.Checks) == 0:
		v.fail("checks", "None were found.", "List them in "+config.FileName+", then run `loopllm init`.")
	case policy.Approval == nil:
		v.fail("approval", "No checks are approved in this clone, so agents can run none and the hooks stay silent.", "Run `loopllm init`.")
	case policy.FileChanged():
		v.warn("approval", config.FileName+" differs from the approved checks, which still run.", "Undo the edit. "+approveAgain+" it instead.")
	default:
		v.ok("approval", plain.Count(len(policy.Checks), "check")+", approved on "+policy.Approval.At.Local().Format("2 January 2006"))
	}
	for _, each := range policy.Checks {
		v.check(place, policy, each)
	}
}

func (v *visit) check(place workspace.Place, policy verify.Policy, each schema.Check) {
	name, dir := "check "+each.Name, filepath.Join(place.Root, each.Dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		v.fail(name, "Its folder "+each.Dir+" does not exist.", "Restore the folder, or correct dir in "+config.FileName+".")
		return
	}
	env := slices.Clone(policy.Env)
	for variable, value := range each.Env {
		env = append(env, variable+"="+value)
	}
	found, missing := runner.Programs(each.Run, dir, env)
	_, missingHere := runner.Programs(each.Run, dir, os.Environ())
	lost := strings.Join(missing, ", ")
	switch {
	case len(missing) > 0 && len(missingHere) == 0:
		v.fail(name, lost+" is on this PATH, but not on the one that the checks run with.", approveAgain+" this PATH.")
	case len(missing) > 0:
		v.fail(name, lost+" was not found, or is not executable.", "Install "+lost+". If that changes PATH, approve the checks again.")
	case len(found) > 0:
		v.ok(name, "Runs "+strings.Join(slices.Compact(found), ", "))
	default:
		v.ok(name, "Only a run can tell which programs it needs.")
	}
}
