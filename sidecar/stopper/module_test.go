package stopper_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func block(t *testing.T, page, language string) string {
	_, rest, found := strings.Cut(page, "```"+language+"\n")
	if !found {
		t.Fatalf("the page has no %s block", language)
	}
	code, _, _ := strings.Cut(rest, "```")
	return code
}

// The page's program is built by the page's commands, with no network.
func TestAnotherModuleImportsIt(t *testing.T) {
	testkit.Need(t, "sh")
	root := filepath.Clean(testkit.ProjectRoot())
	page := string(testkit.Must(os.ReadFile(filepath.Join(root, "docs", "library.md"))))
	module := testkit.NewFolder(t, testkit.Files{"go.mod": "module example.invalid/agent\n\ngo 1.26.0\n", "main.go": block(t, page, "go")})
	t.Setenv("GOPROXY", "off")
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GOFLAGS", "-buildvcs=false")
	t.Setenv("PROMPTLOOP", root)
	module.Run("sh", "-ec", block(t, page, "sh"))

	empty := t.TempDir()
	program := exec.Command(module.Path("agent"))
	program.Dir, program.Env = empty, []string{"HOME=" + empty, "TMPDIR=" + empty}
	if out, err := program.CombinedOutput(); err != nil || string(out) != block(t, page, "text") {
		t.Errorf("got %s%v", out, err)
	}
	if left := testkit.Must(os.ReadDir(empty)); len(left) > 0 {
		t.Errorf("it wrote %v", left)
	}
}

func TestTheAPIHasNoTypeFromAnotherOfOurPackages(t *testing.T) {
	for _, path := range testkit.Must(filepath.Glob("*.go")) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file := testkit.Must(parser.ParseFile(token.NewFileSet(), path, nil, 0))
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.BlockStmt:
				return false
			case *ast.FuncDecl:
				return node.Recv == nil || ast.IsExported(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"))
			case *ast.SelectorExpr:
				if from := node.X.(*ast.Ident).Name; !slices.Contains([]string{"context", "time"}, from) {
					t.Errorf("%s exposes %s.%s", path, from, node.Sel.Name)
				}
			}
			return true
		})
	}
}
