package git

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Past these, reading the changed files twice more would cost what the memo saves.
const (
	maxMemoFiles = 500
	maxMemoBytes = 4 << 20
)

const memoPrefix = "last-"

// digest identifies an index and the content of each file that differs from it,
// and so the tree that they give. It is "" if that is costly or not enough.
func (o *Objects) digest(indexStamp string, found differences) string {
	if len(found.changed) > maxMemoFiles || exists(filepath.Join(o.repo.Root, ".gitmodules")) {
		return ""
	}
	sum, room := sha256.New(), int64(maxMemoBytes)
	fmt.Fprintf(sum, "%s %q", indexStamp, found.deleted)
	// These can change what git makes of the same bytes.
	for _, name := range []string{"config", "info/attributes"} {
		settings, _ := os.ReadFile(filepath.Join(o.repo.CommonDir, name))
		fmt.Fprintf(sum, "%q", settings)
	}
	for _, path := range found.changed {
		full := filepath.Join(o.repo.Root, path)
		info, err := os.Lstat(full)
		if err != nil || !info.Mode().IsRegular() || info.Size() > room {
			return ""
		}
		content, err := os.ReadFile(full)
		if err != nil {
			return ""
		}
		room -= info.Size()
		fmt.Fprintf(sum, "%q %v %d %s", path, info.Mode(), len(content), content)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// memoFile holds a working tree's last digest and tree. It lies among the objects, so that it goes when they do.
func (o *Objects) memoFile() string {
	return filepath.Join(o.dir, "objects", fmt.Sprintf("%s%.8x", memoPrefix, sha256.Sum256([]byte(o.repo.Root))))
}

// recall returns the last snapshot's tree if it had this digest, else "".
func (o *Objects) recall(digest string) string {
	memo, _ := os.ReadFile(o.memoFile())
	// The digest stands at both ends, so that a torn write matches nothing.
	if fields := strings.Fields(string(memo)); len(fields) == 3 && fields[0] == digest && fields[2] == digest {
		return fields[1]
	}
	return ""
}

func (o *Objects) remember(digest, tree string) {
	// In place and in one write: truncating or renaming makes ext4 flush the file.
	if file, err := os.OpenFile(o.memoFile(), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(digest + " " + tree + " " + digest) // the next snapshot is only slower
		file.Close()
	}
}
