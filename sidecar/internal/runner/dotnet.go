package runner

import (
	"path/filepath"
	"strings"
)

// prepareDotnet sets the property behind `dotnet test --logger`. MSBuild reads
// it from the environment, so it survives scripts and yields to the project's
// own logger. An absolute prefix moves the report and leaves coverage files be.
func prepareDotnet(l *launch) error {
	if l.env.get("VSTestLogger") != "" || !l.mentions("dotnet") {
		return nil
	}
	folder := filepath.Join(l.spec.Scratch, "trx")
	escape := strings.NewReplacer("%", "%25", ";", "%3B")
	l.env.set("VSTestLogger", escape.Replace("trx;LogFilePrefix="+filepath.Join(folder, "results")))
	l.expect(&reportFiles{source: "dotnet test", find: func() []string { return glob(folder, "*.trx") }})
	return nil
}
