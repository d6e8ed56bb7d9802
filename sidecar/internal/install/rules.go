package install

import "loopllm/sidecar/internal/document"

const rulesText = "## Verify your work\n\n" +
	"PromptLoop runs a project's checks itself. When its `loopllm_*` tools are available:\n\n" +
	"- Before you change code, call `loopllm_loop_start`. Call `loopllm_loop_step` after each attempt, and `loopllm_loop_end` when it says stop.\n" +
	"- For one verdict on the working tree, call `loopllm_verify`.\n" +
	"- Say that work is done, or that tests pass, only when the status is `verified`. Otherwise say what still fails.\n" +
	"- Fix the code. Do not skip, delete or loosen a test to get a pass; if a test is wrong, tell the user why."

// rulesFile holds instructions for an agent.
type rulesFile struct{ config }

func userRules(path, frontMatter string) rulesFile {
	return rulesFile{config{path: path, format: document.Markdown{FrontMatter: frontMatter}}}
}

func projectRules(path, frontMatter string) rulesFile {
	file := userRules(path, frontMatter)
	file.committed = true
	return file
}

func (f rulesFile) entry() entry {
	value := document.ValueOf(rulesText)
	return entry{
		config: f.config, holds: holdsRules, label: "the loopllm block",
		slot: document.Slot{Path: []string{program}}, value: value, shaped: value.Equal,
	}
}

// inForce is the first file that exists, or else the last.
func inForce(files []rulesFile) rulesFile {
	for _, file := range files {
		if exists(file.path) {
			return file
		}
	}
	return files[len(files)-1]
}
