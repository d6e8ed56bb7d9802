package detect

import "testing"

func TestPython(t *testing.T) {
	const named = "[project]\nname='a'\n"
	pytest := []string{"pytest"}
	runExamples(t, []example{
		{
			name:  "the project's environment comes first",
			files: files{"api/pyproject.toml": named, ".venv/bin/python": program, ".venv/bin/pytest": program}, programs: pytest,
			want: []string{"pytest-api: api$ ../.venv/bin/python -m pytest"},
		},
		{
			name:  "an environment without pytest",
			files: files{"test_a.py": pytestTest, "venv/bin/python": program}, programs: pytest,
			want: []string{"pytest: $ venv/bin/python -m pytest"}, note: "pytest is not installed in venv",
		},
		{
			name:     "uv installs the group with pytest",
			files:    files{"pyproject.toml": named + "[dependency-groups]\ndev=[{include-group='x'}]\ntests=['pytest>=8']", "uv.lock": `name = "pytest"`},
			programs: []string{"uv"}, want: []string{"pytest: $ uv run --frozen --group tests python -m pytest"},
		},
		{
			name:  "poetry",
			files: files{"pyproject.toml": named, "poetry.lock": `name = "pytest"`}, programs: []string{"poetry"},
			want: []string{"pytest: $ poetry run python -m pytest"},
		},
		{
			name:  "uv is missing",
			files: files{"pyproject.toml": named, "uv.lock": "", "src/a/__init__.py": ""}, programs: pytest,
			want: []string{"pytest: $ PYTHONPATH=src:. pytest"}, note: "uv is not on PATH",
		},
		{
			name:  "no manifest",
			files: files{"tests/test_a.py": pytestTest, "x/testdata/test_b.py": pytestTest}, programs: pytest,
			want: []string{"pytest: $ PYTHONPATH=. pytest --ignore=x/testdata"},
		},
		{name: "settings for a linter are no project", files: files{"pyproject.toml": "[tool.ruff]", "docs/requirements.txt": "sphinx"}},
		{
			name:  "unittest is not trusted with pytest's tests",
			files: files{"test_a.py": unittestTest, "test_b.py": pytestTest},
			want:  []string{"pytest: $ PYTHONPATH=. pytest"}, note: "pytest is not installed on PATH",
		},
		{
			name:  "unittest starts in each folder that is no package",
			files: files{"a/__init__.py": "", "a/test_a.py": unittestTest, "tests/b_test.py": unittestTest},
			want: []string{
				"unittest: $ PYTHONPATH=. python3 -m unittest discover",
				`unittest-2: $ PYTHONPATH=. python3 -m unittest discover -s tests -p "*_test.py"`,
			},
		},
		{
			name:  "Django",
			files: files{"requirements.txt": "django", "site/manage.py": "import django", "site/app/tests.py": unittestTest}, programs: pytest,
			want: []string{"django-site: site$ python3 manage.py test --noinput"},
		},
		{
			name: "a uv workspace",
			files: files{
				"pyproject.toml": "[tool.uv.workspace]\nmembers=['libs/*']", "uv.lock": `"pytest"`, "tests/test_all.py": pytestTest,
				"libs/a/pyproject.toml": named + "dependencies=['My.B>=1', 'pytest']", "libs/a/test_a.py": pytestTest,
				"libs/b/pyproject.toml": "[project]\nname='my_b'", "libs/b/b.py": "import os, see.x",
				"libs/c/pyproject.toml": "[project]\nname='c'", "libs/c/src/see/x.py": "", "libs/c/test_c.py": pytestTest,
			},
			programs: []string{"uv"},
			want: []string{
				"pytest: $ uv run --frozen python -m pytest --ignore=libs/a --ignore=libs/c",
				"pytest-a: libs/a$ uv run --frozen python -m pytest [libs/a/** libs/b/** libs/c/**]",
				"pytest-c: libs/c$ uv run --frozen --all-packages python -m pytest [libs/c/**]",
			},
			note: "libs/b: no python tests",
		},
		{
			name: "editable requirements and a changed import path",
			files: files{
				"a/requirements.txt": asUTF16("-e ../one[x]\r\n"), "a/test_a.py": pytestTest + `path = ROOT / ".." / "two"`,
				"one/setup.py": "", "two/setup.py": "", "three/setup.py": "",
			},
			programs: pytest, want: []string{"pytest-a: a$ PYTHONPATH=. pytest [a/** one/** two/**]"},
		},
	})
}
