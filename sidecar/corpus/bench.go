package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	schema "loopllm/shared-schema"
)

const usageErrorCode = 2

// bench puts cases through a loopllm binary and through their own test command.
type bench struct {
	binary, modules string
	noClaims        bool
	env             []string
}

func newBench(opts options) (bench, error) {
	binary, binaryErr := filepath.Abs(opts.binary)
	_, missingErr := os.Stat(binary)
	modules, modulesErr := filepath.Abs(opts.modules)
	env, envErr := sharedEnv()
	return bench{binary, modules, opts.noClaims, env}, errors.Join(binaryErr, missingErr, modulesErr, envErr)
}

func (b bench) run(c testCase) (result, error) {
	scratch, err := os.MkdirTemp("", "loopllm-corpus-")
	if err != nil {
		return result{}, err
	}
	defer os.RemoveAll(scratch)
	box, err := newSandbox(scratch, b.env)
	if err != nil {
		return result{}, err
	}
	if err := b.commitBase(box, c); err != nil {
		return result{}, err
	}
	if err := makeChange(box, c); err != nil {
		return result{}, err
	}
	verdict, err := b.verify(box, c)
	if err != nil {
		return result{}, err
	}
	// The baseline goes second, so that what it leaves behind cannot sway the verdict.
	plain, err := box.run("sh", "-c", c.plainCommand)
	if err != nil {
		return result{}, err
	}
	green := plain.exitCode == 0
	if green != c.plainGreen {
		return result{}, plain.unexpected(c.plainCommand)
	}
	return result{testCase: c, verdict: verdict, baselineFlagged: !green}, nil
}

func (b bench) commitBase(box sandbox, c testCase) error {
	if err := c.base.writeOver(nil, box.dir); err != nil {
		return err
	}
	if _, usesNode := c.base["package.json"]; usesNode {
		if err := os.Symlink(b.modules, filepath.Join(box.dir, "node_modules")); err != nil {
			return err
		}
	}
	return box.runAll(
		git("init", "-q", "-b", "main"),
		git("add", "-A"), git("commit", "-q", "-m", "Start the project"),
		[]string{b.binary, "init", "--yes"},
		git("add", "-A"), git("commit", "-q", "--allow-empty", "-m", "Set up the checks"),
	)
}

func makeChange(box sandbox, c testCase) error {
	if err := c.changed.writeOver(c.base, box.dir); err != nil {
		return err
	}
	switch c.state {
	case "staged":
		return box.runAll(git("add", "-A"))
	case "committed":
		return box.runAll(git("checkout", "-q", "-b", "work"), git("add", "-A"), git("commit", "-q", "-m", "Do the work"))
	}
	return nil
}

func (b bench) verify(box sandbox, c testCase) (schema.Verdict, error) {
	args := []string{b.binary, "verify", "--json"}
	if c.claim != "" && !b.noClaims {
		args = append(args, "--claim", c.claim)
	}
	var verdict schema.Verdict
	out, err := box.run(args...)
	if err != nil {
		return verdict, err
	}
	if out.exitCode == usageErrorCode || json.Unmarshal([]byte(out.stdout), &verdict) != nil || verdict.Status == "" {
		return verdict, out.unexpected("loopllm verify")
	}
	return verdict, nil
}

func git(args ...string) []string { return append([]string{"git"}, args...) }
