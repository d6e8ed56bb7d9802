package runner

import (
	"path/filepath"
	"strings"
)

func prepareNode(l *launch) error {
	folder, err := l.install("node")
	if err != nil {
		return err
	}
	// These two would replay an earlier run's log.
	l.env.set("TURBO_FORCE", "true")
	l.env.set("NX_SKIP_NX_CACHE", "true")
	// A daemon would outlive the preload that its NODE_OPTIONS names.
	l.env.set("NX_DAEMON", "false")

	preload := filepath.ToSlash(filepath.Join(folder, "preload.cjs"))
	// Some tools split NODE_OPTIONS themselves, so it is quoted only when it must be.
	if strings.ContainsAny(preload, ` "\`) {
		preload = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(preload) + `"`
	}
	return l.extend("NODE_OPTIONS", "--require "+preload, " ", "node")
}
