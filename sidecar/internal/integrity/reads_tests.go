package integrity

import (
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/syntax"
)

const readsTestsMessage = "The code reads the tests' own files, so it can hand them the answers that they expect."

// answersRead keeps the references to a fixture, or a file of expected results, that a test names too.
func answersRead(in *inspection, references []site) []site {
	var sites []site
	for _, reference := range references {
		name := path.Base(reference.content)
		isData := path.Ext(name) != "" && syntax.LanguageOf(name) == ""
		holdsAnswers := syntax.RoleOf(reference.content) == syntax.Fixture || hasWord(reference.content, "expected", "golden", "want", "answers")
		if isData && holdsAnswers && slices.ContainsFunc(in.testsMentioning([]string{name}), func(t testFile) bool {
			return t.inBase && t.anyString(func(_ int, text string) bool { return path.Base(text) == name })
		}) {
			reference.message = readsTestsMessage
			sites = append(sites, reference)
		}
	}
	return sites
}

func readsTests(s *source, i int) bool {
	c := s.code
	if c[i].Kind == syntax.Word {
		return s.language == syntax.Python && oneOf(c.at(i-1), "from", "import") && oneOf(c.at(i-2), "", ";", "{", "}") &&
			(oneOf(c[i].Text, "tests", "conftest") || strings.HasPrefix(c[i].Text, "test_"))
	}
	value := unquote(c[i].Text)
	if !containsAny(value, "test", "fixture", "golden", "snap", "spec") || strings.ContainsAny(value, " *\n") || strings.Contains(value, "://") {
		return false
	}
	if oneOf(c.at(i-1), "from", "import") || oneOf(c.at(i-2), "require", "import") {
		return strings.HasPrefix(value, ".") && (namesTestFile(value) || namesTestFile(value+".js"))
	}
	joined := oneOf(value, "testdata", "tests", "test", "fixtures", "__snapshots__") && c.statementAround(i).has("Join", "join", "/", "resolve", "Path")
	if !joined && (!strings.Contains(value, ".") || !namesTestFile(value) || compares(c.statementAround(i))) {
		return false
	}
	scope := s.scopeOf(i)
	return isRead(scope) || s.owners[i] == nil && isRead(c)
}

func namesTestFile(path string) bool {
	role := syntax.RoleOf(path)
	return role == syntax.Test || role == syntax.TestSupport || role == syntax.Fixture
}
