// Package scratch furnishes a scratch checkout with what git ignores in the
// working tree, so that tests run there as they would at home, and write nothing back.
package scratch

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// furnisher is the state of one call to Furnish.
type furnisher struct {
	// origin and checkout have their links resolved. spelledOrigin is as the caller gave it.
	origin, spelledOrigin, checkout string
	cargoTarget                     string
	sameCode                        bool
	copiedBytes                     int64
	unproven                        string
}

// Furnish gives a checkout what git ignores in origin and the tests need. The
// checkout must hold nothing of an earlier run.
//
// ignored lists those paths, relative, a wholly ignored folder as one entry
// ending in "/". cache is a private folder that persists between runs. sameCode
// says that the checkout's non-test code is origin's. It returns extra
// environment entries, and why results cannot be proven, or "".
func Furnish(origin, checkout, cache string, ignored []string, sameCode bool) (env []string, unproven string, err error) {
	f := &furnisher{spelledOrigin: filepath.Clean(origin), cargoTarget: filepath.Join(cache, "cargo-target"), sameCode: sameCode}
	if f.origin, err = filepath.EvalSymlinks(origin); err != nil {
		return nil, "", err
	}
	if f.checkout, err = filepath.EvalSymlinks(checkout); err != nil {
		return nil, "", err
	}
	for _, name := range f.outermost(ignored) {
		if err := f.furnish(name); err != nil {
			return nil, "", fmt.Errorf("furnish the scratch checkout with %s: %w", name, err)
		}
	}
	if err := f.outdateCargoBuilds(); err != nil {
		return nil, "", err
	}
	return f.environment(), f.unproven, nil
}

// outermost drops entries that lie in another. A virtualenv that ignores its own content becomes one entry.
func (f *furnisher) outermost(ignored []string) (names []string) {
	listed := map[string]bool{}
	for _, name := range ignored {
		if name = path.Clean(name); path.Base(name) == "pyvenv.cfg" {
			name = path.Dir(name)
		}
		if name != "." && filepath.IsLocal(name) {
			listed[name] = true
		}
	}
	for name := range listed {
		parent := path.Dir(name)
		for parent != "." && !listed[parent] {
			parent = path.Dir(parent)
		}
		if parent == "." {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (f *furnisher) furnish(name string) error {
	from, to := filepath.Join(f.origin, name), filepath.Join(f.checkout, name)
	if isLitter(from) || !exists(from) || !f.staysInCheckout(filepath.Dir(to)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if furnish := f.specialist(from); furnish != nil {
		return unlessPresent(furnish, from, to)
	}
	return f.copyIfSmall(from, to)
}

// specialist returns what furnishes a folder that is not simply copied, or nil.
func (f *furnisher) specialist(from string) func(from, to string) error {
	switch name := filepath.Base(from); {
	case name == "node_modules":
		return f.mirrorNodeModules
	case exists(filepath.Join(from, "pyvenv.cfg")):
		return f.mirrorVirtualenv
	case name == "vendor" && exists(filepath.Join(from, "modules.txt")):
		return f.linkGoVendor
	case name == "target" && hasSibling(from, "Cargo.toml"):
		return f.linkCargoTarget
	}
	return nil
}

// unlessPresent leaves alone what the checkout's own tree holds.
func unlessPresent(furnish func(from, to string) error, from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return nil
	}
	return furnish(from, to)
}

// staysInCheckout is false for a folder behind a link that leads out, or behind a file.
func (f *furnisher) staysInCheckout(folder string) bool {
	for !exists(folder) {
		if _, err := os.Lstat(folder); err == nil {
			return false
		}
		folder = filepath.Dir(folder)
	}
	_, inside := within(f.checkout, resolve(folder))
	return inside && isFolder(folder)
}

// doubt notes something that matters only when the checkout holds other code than origin.
func (f *furnisher) doubt(file, why string) {
	if name, inside := within(f.origin, file); inside {
		file = filepath.ToSlash(name)
	}
	if !f.sameCode {
		f.unproven = cmp.Or(f.unproven, file+" "+why)
	}
}

// environment keeps package managers from installing, and Python from writing bytecode through a link.
func (f *furnisher) environment() []string {
	return append(strings.Fields(`
		PYTHONDONTWRITEBYTECODE=1 PIP_NO_INDEX=1 UV_NO_SYNC=1 UV_OFFLINE=1
		npm_config_offline=true npm_config_verify_deps_before_run=false pnpm_config_verify_deps_before_run=false
		YARN_ENABLE_NETWORK=0 COREPACK_ENABLE_NETWORK=0 GOPROXY=off CARGO_NET_OFFLINE=true`),
		"CARGO_TARGET_DIR="+f.cargoTarget, "CARGO_BUILD_BUILD_DIR="+f.cargoTarget)
}
