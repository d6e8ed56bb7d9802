package runner

import (
	"bytes"
	"path/filepath"
	"strings"
)

func prepareGradle(l *launch) error {
	if !l.mentions("gradle") && !l.has("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts") {
		return nil
	}
	l.expect(&reportFiles{source: "Gradle", find: func() []string {
		return findInOutputFolders(l.spec.Dir, "build", "test-results/**/TEST-*.xml")
	}})
	folder, err := l.install("gradle")
	if err != nil {
		return err
	}
	calls := l.line.callsOf("gradle", "gradlew")
	for _, c := range calls {
		l.line.addArguments(c, 0, "--init-script "+quote(filepath.Join(folder, "rerun.gradle")))
	}
	if len(calls) > 0 {
		return nil
	}
	// Behind a script, no init script can be passed. At least no report may be
	// restored from the build cache, which would look newly written.
	return l.extend("GRADLE_OPTS", "-Dorg.gradle.caching=false", " ")
}

// replayedGradleTask reads a line such as "> Task :app:test UP-TO-DATE".
func replayedGradleTask(line []byte) (task string, ok bool) {
	rest, isTask := bytes.CutPrefix(line, []byte("> Task :"))
	if !isTask {
		return "", false
	}
	task, state, _ := strings.Cut(strings.TrimSpace(string(rest)), " ")
	return ":" + task, strings.HasSuffix(":"+task, ":test") && (state == "UP-TO-DATE" || state == "FROM-CACHE")
}
