package git

import (
	"context"
	"strings"
	"sync"
	"time"
)

// A listing of more files than this is too slow to make for every question, and serves for a while.
const (
	cheapListing = 5000
	listingLife  = time.Minute
)

// listing is the working tree's files, each between NULs with a slash in front.
type listing struct {
	sync.Mutex
	paths string
	files int
	made  time.Time
}

// FindFile returns a file whose path ends in the given names, or that lies in
// such a folder if they end in a slash, else "". The file may have gone since it was listed.
func (r *Repo) FindFile(ctx context.Context, ending string) (string, error) {
	r.listed.Lock()
	defer r.listed.Unlock()
	found := r.listed.find(ending)
	fresh := r.listed.files > cheapListing && time.Since(r.listed.made) < listingLife
	if fresh || found != "" && exists(r.Root+"/"+found) {
		return found, nil
	}
	files, err := r.Files(ctx)
	if err != nil {
		return "", err
	}
	r.listed.paths, r.listed.files, r.listed.made = "\x00/"+strings.Join(files, "\x00/")+"\x00", len(files), time.Now()
	return r.listed.find(ending), nil
}

func (l *listing) find(ending string) string {
	if !strings.HasSuffix(ending, "/") {
		ending += "\x00"
	}
	at := strings.Index(l.paths, "/"+ending)
	if at < 0 {
		return ""
	}
	path, _, _ := strings.Cut(l.paths[strings.LastIndexByte(l.paths[:at], 0)+len("\x00/"):], "\x00")
	return path
}
