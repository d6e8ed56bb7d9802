package policy

import (
	"errors"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"loopllm/sidecar/internal/secret"
)

const maxPathBytes = 256

// CheckPath says what is wrong with a path's spelling, as the end of a sentence.
func CheckPath(name string) error {
	switch {
	case name == "" || len(name) > maxPathBytes:
		return errors.New("must have from 1 to 256 bytes")
	case strings.HasPrefix(name, "/") || strings.Contains(name, `\`) || len(name) > 2 && name[1:3] == ":/":
		return errors.New("must be relative to the repository's root, with forward slashes")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("must be UTF-8 without control characters")
	}
	for segment := range strings.SplitSeq(name, "/") {
		if segment == "" || segment == "." || segment == ".." {
			return errors.New(`must have no empty, "." or ".." segment`)
		}
	}
	return nil
}

// Fold gives one spelling to the paths that some file system takes for the same.
func Fold(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		// HFS+ overlooks format characters. Upper case first, for letters with two lower cases.
		name = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Cf, r) {
				return -1
			}
			return unicode.ToLower(unicode.ToUpper(r))
		}, norm.NFKD.String(name))
		name = norm.NFC.String(strings.ReplaceAll(name, "ß", "ss"))
	}
	// Windows drops the dots and spaces that end a name.
	for strings.Contains(name, "./") || strings.Contains(name, " /") {
		name = strings.ReplaceAll(strings.ReplaceAll(name, "./", "/"), " /", "/")
	}
	return strings.TrimRight(strings.ToLower(name), ". ")
}

// TemporaryName is the name under which the broker writes a file before it moves it into place.
func TemporaryName(id string) string { return ".loopllm-" + id + ".tmp" }

// isOffLimits reports a folded path that no policy can admit.
func isOffLimits(folded string) bool {
	for segment := range strings.SplitSeq(folded, "/") {
		switch segment {
		case ".git", ".hg", ".svn", ".jj", ".ssh", ".aws", ".gnupg", ".kube", ".docker", ".azure", ".gcloud", ".terraform.d":
			return true
		}
		if strings.HasPrefix(segment, ".loopllm-") && strings.HasSuffix(segment, ".tmp") || runtime.GOOS == "windows" && isWindowsAlias(segment) {
			return true
		}
	}
	return isWithin(folded, ".trial")
}

// isWindowsAlias reports a stream or a short name, either of which can stand for a denied file.
func isWindowsAlias(segment string) bool {
	_, number, _ := strings.Cut(segment, "~")
	return strings.Contains(segment, ":") || number != "" && unicode.IsDigit(rune(number[0]))
}

func isWithin(name, folder string) bool {
	rest, found := strings.CutPrefix(name, folder)
	return found && (rest == "" || rest[0] == '/')
}

func exampleSuffixes() []string {
	return []string{".example", ".sample", ".template", ".tmpl", ".dist"}
}

// isSecret is stricter than secret.IsFile: an example of a secret file counts, since people fill them in.
func isSecret(folded string) bool {
	name := path.Base(folded)
	for slices.Contains(exampleSuffixes(), path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	switch extension := path.Ext(name); extension {
	case ".keychain", ".keychain-db", ".boto":
		return true
	case ".xcconfig", ".plist":
		name = strings.TrimSuffix(name, extension) + ".json"
	}
	return secret.IsFile(strings.TrimSuffix(name, ".pub")) || strings.HasPrefix(name, ".env.") || name == "local.settings.json"
}
