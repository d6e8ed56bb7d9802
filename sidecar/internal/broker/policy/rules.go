package policy

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/git"
)

const maxCreateDepth = 8

// Rules is a policy that is ready to decide. What denies ignores case and Unicode form; what admits, only the form.
type Rules struct {
	File
	read, write, dotfiles          globs
	unreadable, unwritable         globs
	creatable, exceptions, guarded []string
}

// Compile takes the paths of the broker's own files in the repository, which it hides.
func Compile(file File, guarded []string) *Rules {
	return &Rules{
		File: file,
		read: admitting(file.Read.Include), write: admitting(file.Write.Include), dotfiles: admitting(file.Dotfiles),
		unreadable: denying(file.Read.Exclude), unwritable: denying(file.Write.Exclude),
		creatable: each(file.Create.Paths, norm.NFC.String), exceptions: each(file.SecretExceptions, Fold), guarded: each(guarded, Fold),
	}
}

func each(names []string, spell func(string) string) []string {
	spelt := make([]string, len(names))
	for i, name := range names {
		spelt[i] = spell(name)
	}
	return spelt
}

// globs keeps exact paths apart, since a policy may list thousands.
type globs struct {
	exact    map[string]bool
	patterns []string
}

func admitting(patterns []string) globs {
	set := globs{exact: map[string]bool{}}
	for _, pattern := range each(patterns, norm.NFC.String) {
		if strings.ContainsAny(pattern, "*?") {
			set.patterns = append(set.patterns, pattern)
		} else {
			set.exact[pattern] = true
		}
	}
	return set
}

func denying(patterns []string) globs { return admitting(each(patterns, Fold)) }

func (g globs) match(name string) bool {
	return g.exact[name] || slices.ContainsFunc(g.patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

// cover also matches whatever lies in a folder that matches.
func (g globs) cover(name string) bool {
	for !g.match(name) {
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return false
		}
		name = name[:slash]
	}
	return true
}

// MayRead reports whether a path may be read, or so much as named.
func (r *Rules) MayRead(name string) bool {
	if CheckPath(name) != nil {
		return false
	}
	folded, normal := Fold(name), norm.NFC.String(name)
	switch {
	case isOffLimits(folded), isSecret(folded) && !slices.Contains(r.exceptions, folded):
		return false
	case slices.ContainsFunc(r.guarded, func(own string) bool { return isWithin(folded, own) }), r.unreadable.cover(folded):
		return false
	case (name[0] == '.' || strings.Contains(name, "/.")) && !r.dotfiles.match(normal):
		return false
	}
	return r.read.match(normal)
}

// ListsExactly reports a path that read.include spells out.
func (r *Rules) ListsExactly(name string) bool { return r.read.exact[norm.NFC.String(name)] }

// MayWrite never admits the files that say how the work is checked and how it was.
func (r *Rules) MayWrite(name string) bool {
	folded := Fold(name)
	return r.MayRead(name) && folded != config.FileName && !isWithin(folded, path.Dir(git.AuditFile)) &&
		!r.unwritable.cover(folded) && r.write.match(norm.NFC.String(name))
}

// MayCreate returns the folder that must exist for a new file, or why there can be none.
func (r *Rules) MayCreate(name string) (folder string, err error) {
	normal := norm.NFC.String(name)
	for _, each := range r.Create.Directories {
		if (each == "." || strings.HasPrefix(normal, norm.NFC.String(each)+"/")) && len(each) >= len(folder) {
			folder = each
		}
	}
	switch extensions := r.Create.Extensions; {
	case r.MayWrite(name) && slices.Contains(r.creatable, normal):
		return ".", nil
	case !r.MayWrite(name) || folder == "":
		return "", errors.New("the policy does not let a file be created there")
	case len(extensions) > 0 && !slices.Contains(each(extensions, Fold), path.Ext(Fold(name))):
		return "", fmt.Errorf("a new file's name must end in one of %s", strings.Join(extensions, ", "))
	case strings.Count(strings.TrimPrefix(normal, norm.NFC.String(folder)+"/"), "/") >= maxCreateDepth:
		return "", fmt.Errorf("a new file may be at most %d levels below %s", maxCreateDepth, folder)
	}
	return folder, nil
}
