package critic

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/secret"
)

// bytesPerToken is on the low side for code, so that the budget holds with most tokenisers.
const bytesPerToken = 3

func estimateTokens(text string) int { return (len(text) + bytesPerToken - 1) / bytesPerToken }

// minShare is the least of a file that is worth showing.
const minShare = 400

// fitDiff shows as much of the diff as room allows, rank by rank.
func fitDiff(diff []FileDiff, room int, omitted *omissions) string {
	var ranks [rankCount][]FileDiff
	for _, file := range slices.SortedStableFunc(slices.Values(diff), func(a, b FileDiff) int { return cmp.Compare(a.Path, b.Path) }) {
		switch {
		case secret.IsFile(file.Path) || secret.IsFile(formerPath(file.Patch)):
			omitted.add(secretFile, file.Path)
		case file.Patch == "":
			omitted.add(unreadable, file.Path)
		default:
			file.Patch = "File: " + clean(file.Path, 200) + "\n" + sanitise(strings.TrimSuffix(file.Patch, "\n")) + "\n"
			rank := rankOf(file.Path)
			ranks[rank] = append(ranks[rank], file)
		}
	}
	var shown strings.Builder
	for _, files := range ranks {
		for i, share := range shares(files, room-shown.Len()) {
			switch file := files[i]; {
			case share == 0:
				omitted.add(overBudget, file.Path)
			case share < len(file.Patch):
				omitted.add(shownInPart, file.Path)
				shown.WriteString(shorten(file.Patch, share))
			default:
				shown.WriteString(file.Patch)
			}
		}
	}
	return shown.String()
}

// shares splits room equally. What a small file leaves goes to the larger
// ones, so no file can crowd out the rest.
func shares(files []FileDiff, room int) []int {
	bySize := make([]int, len(files))
	for i := range bySize {
		bySize[i] = i
	}
	slices.SortStableFunc(bySize, func(a, b int) int { return cmp.Compare(len(files[a].Patch), len(files[b].Patch)) })
	shares := make([]int, len(files))
	for served, i := range bySize {
		if share := min(len(files[i].Patch), max(minShare, room/(len(files)-served))); share <= room {
			shares[i] = share
			room -= share
		}
	}
	return shares
}

// shorten cuts text to limit bytes, at the end of a line if one is near.
func shorten(text string, limit int) string {
	const notice = "\n[the rest is left out]\n"
	if len(text) <= limit {
		return text
	}
	text = text[:max(0, limit-len(notice))]
	if end := strings.LastIndexByte(text, '\n'); end > len(text)/2 {
		text = text[:end]
	}
	return strings.ToValidUTF8(text, "") + notice
}

// formerPath is the name that a renamed or copied file had.
func formerPath(patch string) string {
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "@@") {
			break
		}
		for _, prefix := range []string{"rename from ", "copy from ", "--- "} {
			if name, found := strings.CutPrefix(line, prefix); found {
				return strings.Trim(name, "\"\t\r\n")
			}
		}
	}
	return ""
}

// The order in which files get room.
const (
	rankCode = iota
	rankProse
	rankGenerated
	rankCount
)

func rankOf(file string) int {
	file = "/" + strings.ToLower(file)
	contains := func(part string) bool { return strings.Contains(file, part) }
	endsIn := func(suffix string) bool { return strings.HasSuffix(file, suffix) }
	switch {
	case slices.ContainsFunc([]string{"/vendor/", "/node_modules/", "/dist/", "/generated/", "/__generated__/", ".generated.", "_generated.", ".gen."}, contains),
		slices.ContainsFunc([]string{".lock", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", "-shrinkwrap.json", ".sum", ".min.js", ".min.css", ".map", ".pb.go", "_pb2.py", ".svg"}, endsIn):
		return rankGenerated
	case slices.Contains([]string{".md", ".rst", ".adoc", ".csv", ".tsv", ".po"}, path.Ext(file)):
		return rankProse
	}
	return rankCode
}
