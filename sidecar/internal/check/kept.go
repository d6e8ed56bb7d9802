package check

import (
	"github.com/segmentio/encoding/json"

	"loopllm/sidecar/internal/testreport"
)

// Encoding changes with the form of kept, so that nothing in an older one is reused.
const Encoding = 2

// kept is an outcome as it is stored. Its tests are grouped, which makes a large suite a third of the size.
type kept struct {
	Outcome Outcome
	Groups  []group
}

// group is tests in a row that differ only in name, line and message.
type group struct {
	Suite, File     string
	Outcome         testreport.Outcome
	Names, Messages []string
	Lines           []int
}

// Encode gives what Decode reads.
func (o Outcome) Encode() ([]byte, error) {
	stored := kept{Outcome: o}
	stored.Outcome.Evidence.Report.Tests = nil
	var last *group
	for _, test := range o.Evidence.Report.Tests {
		if last == nil || last.Suite != test.Suite || last.File != test.File || last.Outcome != test.Outcome {
			stored.Groups = append(stored.Groups, group{Suite: test.Suite, File: test.File, Outcome: test.Outcome})
			last = &stored.Groups[len(stored.Groups)-1]
		}
		last.Names, last.Messages, last.Lines = append(last.Names, test.Name), append(last.Messages, test.Message), append(last.Lines, test.Line)
	}
	return json.Marshal(&stored)
}

// Decode reads an encoded outcome.
func Decode(encoded []byte) (Outcome, error) {
	var stored kept
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return Outcome{}, err
	}
	report := &stored.Outcome.Evidence.Report
	count := 0
	for _, each := range stored.Groups {
		count += len(each.Names)
	}
	report.Tests = make([]testreport.Test, 0, count)
	for _, each := range stored.Groups {
		for i, name := range each.Names {
			report.Tests = append(report.Tests, testreport.Test{
				Suite: each.Suite, File: each.File, Outcome: each.Outcome, Name: name, Message: each.Messages[i], Line: each.Lines[i],
			})
		}
	}
	return stored.Outcome, nil
}
