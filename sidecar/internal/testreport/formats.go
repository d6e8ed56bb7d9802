package testreport

// reader follows one runner's output. It is shown every line of a stream, most
// of them not its own, so it must turn those down cheaply.
type reader interface {
	// read takes a line without colour codes. It returns true while its runner is
	// mid-run: what comes then is that runner's or its tests', and no other
	// reader sees it. A reader left mid-run must finish as Incomplete.
	read(line string) (midRun bool)
	// finish is called when the output ends.
	finish()
	// results are the reader's so far, and whether it has recognised its runner.
	results() (report Report, recognised bool)
}

type format struct {
	source string
	reader reader
}

// newFormats is the table of console formats.
func newFormats(spent *budget, events *goEvents) []format {
	run := func(runner string) summary { return newSummary(runner, spent) }
	return []format{
		{"go test -json", events},
		{"go test", newGoText(spent)},
		{"cargo test", newCargo(spent)},
		{"cargo nextest summary", &nextest{summary: run("cargo nextest")}},
		{"TAP", newTAP(spent)},
		{"pytest summary", &pytest{summary: run("pytest")}},
		{"unittest summary", &unittest{summary: run("unittest")}},
		{"Jest summary", &jest{summary: run("Jest")}},
		{"Vitest summary", &vitest{summary: run("Vitest")}},
		{"Mocha summary", &mocha{summary: run("Mocha")}},
		{"node:test summary", &nodeSpec{summary: run("node:test")}},
		{"bun test summary", &bun{summary: run("bun test")}},
		{"Maven Surefire summary", &surefire{summary: run("Surefire")}},
		{"Gradle summary", &gradle{summary: run("Gradle")}},
		{"dotnet test summary", &dotnet{summary: run("dotnet test")}},
		{"RSpec summary", &rspec{summary: run("RSpec")}},
		{"PHPUnit summary", &phpunit{summary: run("PHPUnit")}},
		{"CTest summary", &ctest{summary: run("CTest")}},
	}
}
