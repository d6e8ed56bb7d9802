package runner

import "path/filepath"

// prepareDotnet sets the properties behind `dotnet test --logger trx
// --results-directory`. MSBuild reads them from the environment, so they
// survive scripts and yield to the project's own.
func prepareDotnet(l *launch) error {
	if !l.mentions("dotnet") {
		return nil
	}
	// Its console summary, and a TRX file's word that the run was aborted, are otherwise translated.
	l.env.set("DOTNET_CLI_UI_LANGUAGE", "en")
	// Coverage and the project's own reports would move too, and a later step would miss them.
	usesResults := l.mentions("--collect", "--settings", "--results-directory", "TestResults", "--logger", " -l ")
	if usesResults || l.env.get("VSTestLogger")+l.env.get("VSTestResultsDirectory") != "" {
		return nil
	}
	folder := filepath.Join(l.spec.Scratch, "trx")
	l.env.set("VSTestLogger", "trx")
	l.env.set("VSTestResultsDirectory", folder)
	l.expect(&reportFiles{source: "dotnet test", find: func() []string { return glob(folder, "*.trx") }})
	return nil
}
