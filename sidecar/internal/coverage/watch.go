package coverage

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	schema "loopllm/shared-schema"
)

const maxProfiles = 50

// Watch is called before a check runs. The function that it returns lists the profiles written since.
func Watch(root string, check schema.Check) func() []schema.CoverageProfile {
	before := candidates(root, check)
	return func() []schema.CoverageProfile {
		var written []schema.CoverageProfile
		after := candidates(root, check)
		for _, file := range slices.Sorted(maps.Keys(after)) {
			if after[file] == before[file] || len(written) == maxProfiles || !isProfile(file) {
				continue
			}
			profile := schema.CoverageProfile{Path: file, Dir: check.Dir, Stamp: after[file]}
			if inside, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(inside) {
				profile.Path = filepath.ToSlash(inside)
			}
			written = append(written, profile)
		}
		return written
	}
}

// Load reads a profile that Watch listed, unless something has touched it since.
func Load(root string, written schema.CoverageProfile, files ...string) (Profile, error) {
	file := from(root, written.Path)
	opened, err := os.Open(file)
	if err != nil || stamp(file) != written.Stamp {
		opened.Close()
		return Profile{}, errors.New("it was changed or removed after the check wrote it")
	}
	defer opened.Close()
	return Parse(opened, files...)
}

// candidates stamps the files in the tools' usual places, and those that the check names.
func candidates(root string, check schema.Check) map[string]string {
	dir := filepath.Join(root, check.Dir)
	var files []string
	for _, pattern := range []string{
		"*", "coverage/*", "coverage/*/*.{info,xml}", "{.coverage,build,out,reports,target,tmp}/*", "target/{llvm-cov,site/cobertura}/*",
		"{packages,apps}/*/coverage/*", "TestResults/*/*",
	} {
		names, _ := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithNoFollow()) // the patterns are valid
		for _, name := range names {
			if base := strings.ToLower(filepath.Base(name)); strings.Contains(base, "cov") || strings.Contains(base, "cobertura") || filepath.Ext(base) == ".out" {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	named := check.Run + " " + strings.Join(slices.Collect(maps.Values(check.Env)), " ")
	for word := range strings.FieldsFuncSeq(named, func(r rune) bool { return strings.ContainsRune(" \t\r\n=:,;&|<>()\"'", r) }) {
		files = append(files, from(dir, word), filepath.Join(from(dir, word), "lcov.info"))
	}
	stamps := map[string]string{}
	for _, file := range files {
		if now := stamp(file); now != "" {
			stamps[file] = now
		}
	}
	return stamps
}

func from(dir, file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(dir, file)
}

func stamp(file string) string {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func isProfile(file string) bool {
	opened, err := os.Open(file)
	if err != nil {
		return false
	}
	defer opened.Close()
	_, read := formatOf(io.LimitReader(opened, 2*sniffBytes))
	return read != nil
}
