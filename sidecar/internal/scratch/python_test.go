package scratch

import (
	"path/filepath"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

// systemPython has the distribution's setuptools, wheel and pytest, so that installing needs no network.
const systemPython = "/usr/bin/python3"

func TestEditableInstall(t *testing.T) {
	testkit.Need(t, systemPython, "/usr/bin/pytest", "/usr/bin/pip3")
	t.Parallel()
	for name, c := range map[string]struct {
		module, hook string
		outside      bool
	}{
		"path file":              {"src/cart/__init__.py", "__editable__.cart-1.pth", false},
		"finder":                 {"cart/__init__.py", "__editable___cart_1_finder.py", false},
		"path file from outside": {"src/cart/__init__.py", "__editable__.cart-1.pth", true},
		"finder from outside":    {"cart/__init__.py", "__editable___cart_1_finder.py", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const side = "def side(): return '%s'\ndef main(): print(side())\n"
			origin := testkit.NewRepo(t, testkit.Files{
				".gitignore": ".venv/\n*.egg-info/\n__pycache__/\n", c.module: strings.ReplaceAll(side, "%s", "base"),
				"pyproject.toml":     "[project]\nname = 'cart'\nversion = '1'\nscripts = { cart = 'cart:main' }\n",
				"tests/test_cart.py": "import cart, dep\ndef test_side(): assert cart.side() == 'base'\n",
			})
			venv := origin.Path(".venv")
			if c.outside {
				venv = filepath.Join(t.TempDir(), "venv")
			}
			origin.Run(systemPython, "-m", "venv", "--system-site-packages", "--without-pip", venv)
			origin.Run(venv+"/bin/python", "-m", "pip", "install", "-q", "--no-build-isolation", "--no-index", "-e", ".")
			hooks, _ := filepath.Glob(filepath.Join(venv, "lib/*/site-packages", c.hook))
			if len(hooks) != 1 {
				t.Fatalf("pip did not write %s", c.hook)
			}
			origin.Run("sh", "-c", `mkdir "$0/dep" && touch "$0/dep/__init__.py"`, filepath.Dir(hooks[0]))
			origin.Write(testkit.Files{c.module: strings.ReplaceAll(side, "%s", "new")})

			s := newStage(t, origin, t.TempDir(), false)
			// Started in tests/, Python can find the package only through the install.
			if c.outside {
				s.mustPass("cd tests && '"+venv+"/bin/python' -m pytest", 1)
				return
			}
			s.mustPass("cd tests && ../.venv/bin/python -m pytest", 1)
			if got := s.checkout.Run("sh", "-c", ".venv/bin/python -I -c 'import dep' && .venv/bin/cart"); got != "base" {
				t.Errorf("the console script ran the %s code", got)
			}
		})
	}
}
