package git

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const indexPrefix = "index-"

// RemoveAbandoned clears the private indexes that killed processes left behind.
func (o *Objects) RemoveAbandoned() {
	entries, _ := os.ReadDir(o.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), indexPrefix) && time.Since(info.ModTime()) > time.Hour {
			os.RemoveAll(filepath.Join(o.dir, entry.Name()))
		}
	}
}

// privateIndex is an index that git may change.
type privateIndex struct {
	client
	path string
}

func (o *Objects) newIndex() (privateIndex, error) {
	scratch, err := os.MkdirTemp(o.dir, indexPrefix)
	path := filepath.Join(scratch, "index")
	return privateIndex{path: path, client: o.git.withEnv("GIT_INDEX_FILE="+path).withSettings(
		// Take no shortcut that could miss an edit.
		"core.trustCtime=true", "core.checkStat=default", "core.ignoreStat=false", "core.untrackedCache=false",
		// Write nothing into the repository and run none of its hooks.
		"core.splitIndex=false", "core.hooksPath="+scratch, "lfs.storage="+filepath.Join(o.dir, "lfs"),
		"index.sparse=false", "index.skipHash=true", "core.safecrlf=false",
	)}, err
}

func (x privateIndex) remove() { os.RemoveAll(filepath.Dir(x.path)) }

// copyFrom returns a stamp of what it copied.
func (x privateIndex) copyFrom(path string) (string, error) {
	source, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return "", err
	}
	target, err := os.Create(x.path)
	if err != nil {
		return "", err
	}
	sum := crc32.NewIEEE()
	_, err = io.Copy(io.MultiWriter(target, sum), source)
	// Git reads the content of files as new as the index, since their times
	// prove nothing. A copy with a later time would switch that off.
	err = errors.Join(err, target.Close(), os.Chtimes(x.path, info.ModTime(), info.ModTime()))
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), sum.Sum32()), err
}

func (x privateIndex) update(ctx context.Context, paths []string, flags ...string) error {
	if len(paths) == 0 {
		return nil
	}
	// Version 4 is a third smaller, and most of the cost is hashing the file.
	_, err := x.pipe(ctx, strings.Join(paths, "\x00")+"\x00", slices.Concat([]string{"update-index", "--index-version=4"}, flags, []string{"-z", "--stdin"})...)
	return err
}
