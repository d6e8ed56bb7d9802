package policy

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

func (f File) validate() error {
	if f.Version != Version {
		return errors.New(`it must have "version": 2`)
	}
	for _, list := range []struct {
		key     string
		entries []string
		check   func(string) error
	}{
		{"read.include", f.Read.Include, checkGlob}, {"read.exclude", f.Read.Exclude, checkGlob},
		{"write.include", f.Write.Include, checkGlob}, {"write.exclude", f.Write.Exclude, checkGlob},
		{"dotfiles", f.Dotfiles, checkGlob},
		{"create.paths", f.Create.Paths, checkExact}, {"create.directories", f.Create.Directories, checkDirectory},
		{"create.extensions", f.Create.Extensions, checkExtension},
		{"secret_exceptions", f.SecretExceptions, checkException},
	} {
		for _, entry := range list.entries {
			if err := list.check(entry); err != nil {
				return fmt.Errorf("%.300q in %s %w", entry, list.key, err)
			}
		}
	}
	if slices.Contains(f.CheckNames(), "") {
		return errors.New("each of checks needs an id: the name of an approved check")
	}
	return f.Limits.validate()
}

func (l Limits) validate() error {
	for _, limit := range []struct {
		key              string
		value, low, high int
	}{
		{"page_lines", l.PageLines, 1, 100_000}, {"page_bytes", l.PageBytes, 8 << 10, 1 << 20},
		{"edit_file_bytes", l.EditFileBytes, 1, 64 << 20}, {"payload_bytes", l.PayloadBytes, 1, 64 << 20},
		{"cursor_ttl_hours", l.CursorTTLHours, 1, 24 * 365},
	} {
		if limit.value < limit.low || limit.value > limit.high {
			return fmt.Errorf("limits.%s must be from %d to %d", limit.key, limit.low, limit.high)
		}
	}
	return nil
}

// checkGlob refuses the syntax of other globs, with which an exclude would quietly match nothing.
func checkGlob(pattern string) error {
	switch err := CheckPath(pattern); {
	case strings.ContainsRune(pattern, utf8.RuneError): // the decoder's mark for a byte of another encoding
		return errors.New("is in another encoding; save it as UTF-8")
	case strings.HasPrefix(pattern, "/"), strings.HasPrefix(pattern, "./"):
		return errors.New("must be relative to the repository's root, without a leading / or ./")
	case strings.HasSuffix(pattern, "/"):
		return fmt.Errorf("ends in a slash; write %.300s**", pattern)
	case err != nil:
		return err
	}
	if pattern != strings.TrimSpace(pattern) {
		return errors.New("starts or ends with a space; remove it, or write ? for one in a name")
	}
	if folded := Fold(pattern); strings.ContainsAny(folded, `[]{}\`) || strings.HasPrefix(folded, "!") {
		return errors.New("may use only *, ? and **; write ? for a bracket in a name")
	}
	for segment := range strings.SplitSeq(pattern, "/") {
		if segment != "**" && strings.Contains(segment, "**") {
			return errors.New("may have ** only as a whole segment, as in **/*.log")
		}
	}
	return nil
}

func checkExact(name string) error {
	if strings.ContainsAny(name, "*?") {
		return errors.New("must be an exact path")
	}
	return CheckPath(name)
}

func checkDirectory(name string) error {
	if name == "." {
		return nil
	}
	return checkExact(name)
}

func checkExtension(extension string) error {
	if len(extension) < 2 || path.Ext(extension) != extension || strings.ContainsAny(extension, "*?") {
		return errors.New("must be a dot and one word, such as .ts")
	}
	return nil
}

func checkException(name string) error {
	if !slices.Contains(exampleSuffixes(), path.Ext(Fold(name))) {
		return errors.New("must end in one of " + strings.Join(exampleSuffixes(), ", "))
	}
	return checkExact(name)
}
