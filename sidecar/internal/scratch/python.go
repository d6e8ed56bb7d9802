package scratch

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// mirrorVirtualenv makes an environment of the checkout's own, whose editable installs point into it.
func (f *furnisher) mirrorVirtualenv(from, to string) error {
	var sites []string
	treat := func(name string, entry fs.DirEntry) treatment {
		if entry.Name() == "site-packages" && entry.IsDir() {
			sites = append(sites, name)
		}
		return treatVirtualenvEntry(from, name, entry)
	}
	if err := (mirror{f, resolve(from), to, treat}).folder("."); err != nil {
		return err
	}
	for _, site := range sites {
		// `python -I` ignores the environment, and would write bytecode through the links.
		line := []byte("import sys; sys.dont_write_bytecode = True\n")
		if err := os.WriteFile(filepath.Join(to, site, "0-loopllm.pth"), line, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func treatVirtualenvEntry(virtualenv, name string, entry fs.DirEntry) treatment {
	base, inSite := entry.Name(), path.Base(path.Dir(name)) == "site-packages"
	switch {
	case base == "__pycache__":
		return omitted
	case inSite && entry.IsDir():
		// An installer that replaces a local project deletes this record of it.
		if strings.HasSuffix(base, ".dist-info") && exists(filepath.Join(virtualenv, name, "direct_url.json")) {
			return descended
		}
		return linked
	case inSite && path.Ext(base) != ".pth" && path.Ext(base) != ".egg-link" && !strings.Contains(base, "_editable_"):
		return linked
	case !entry.IsDir():
		return repointed
	case slices.Contains([]string{"bin", "Scripts", "lib", "lib64", "Lib"}, name),
		base == "site-packages", exists(filepath.Join(virtualenv, name, "site-packages")):
		return descended
	}
	return linked
}

// withWorkingShebang starts a script through sh if the kernel would cut its interpreter's path short.
func withWorkingShebang(script, virtualenv string) string {
	const maxShebangBytes = 127
	first, rest, _ := strings.Cut(script, "\n")
	program, ours := strings.CutPrefix(first, "#!"+virtualenv)
	if !ours || len(first) <= maxShebangBytes && !strings.Contains(virtualenv, " ") {
		return script
	}
	return "#!/bin/sh\n'''exec' \"" + virtualenv + "\"" + program + " \"$0\" \"$@\"\n' '''\n" + rest
}
