//go:build unix

package broker_test

import (
	"encoding/json"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/setup"
	"loopllm/sidecar/internal/testkit"
)

func TestAVerdictNamesNoDeniedFile(t *testing.T) {
	b := newBench(t, `{"version": 2, "read": {"exclude": ["private"]}, "checks": ["unit"]}`, testkit.Files{
		".loopllm.yml":      "checks:\n  - {name: unit, run: sh check.sh, kind: command}\n",
		"check.sh":          "if test -e restless; then echo more >> private/merger.md; fi\n",
		"private/merger.md": "",
	})
	testkit.Must(setup.Init(t.Context(), testkit.Must(b.finder.Locate(t.Context(), b.repo.Dir)), setup.Consent{FirstTime: true}))
	b.repo.Commit("list the signer")
	b.bind()
	token := b.open(schema.BrokerCode)
	run := func(want schema.Status) schema.BrokerTested {
		t.Helper()
		tested := testkit.Must(b.runTests(token, ""))
		if text := string(testkit.Must(json.Marshal(tested))); tested.Status != want || strings.Contains(text, "merger") {
			t.Errorf("want %s and no denied name: %s", want, text)
		}
		return tested
	}
	b.repo.Write(testkit.Files{"private/merger/go.mod": "module m\n", "private/merger/m_test.go": "package m\n"})
	if tested := run(schema.Verified); len(tested.NotChecked) != 1 {
		t.Errorf("it should still say that something was not checked: %+v", tested.NotChecked)
	}
	b.repo.Write(testkit.Files{"restless": ""})
	run(schema.Unverified)
}

func TestWhatACheckPrintsShowsNoDeniedFile(t *testing.T) {
	testkit.Need(t, "pytest")
	b := newBench(t, `{"version": 2, "read": {"exclude": ["pricing.py", "test_hidden.py", "local"]}, "checks": ["unit", "hidden"]}`, testkit.Files{
		".loopllm.yml":   "checks:\n  - {name: unit, run: pytest test_shop.py}\n  - name: hidden\n    run: pytest test_hid*\n",
		".gitignore":     ".env\nlocal/\n__pycache__\n",
		"pricing.py":     "def price(items):\n    total = sum(items)\n    return total * hush_margin\n",
		"test_hidden.py": "def test_hush_plan():\n    assert 6 * 7 == 41\n",
		"test_shop.py": "import pricing\n\ndef test_price():\n    items = [1]\n    total = sum(items)\n    assert pricing.price(items) == total\n\n" +
			"def test_settings():\n    print(open('local/deep/deal.txt').read(), __file__)\n    assert open('.env').read().split('=')[1].strip() == 'the visible side'\n",
	})
	b.repo.Write(testkit.Files{".env": "HOST=hush.corp\n", "local/deep/deal.txt": "We buy hush ltd.\n"})
	testkit.Must(setup.Init(t.Context(), testkit.Must(b.finder.Locate(t.Context(), b.repo.Dir)), setup.Consent{FirstTime: true}))
	b.repo.Commit("list the signer")
	b.bind()
	tested := testkit.Must(b.runTests(b.open(schema.BrokerCode), ""))
	text := string(testkit.Must(json.Marshal(tested)))
	for part, shown := range map[string]bool{
		"hush.corp": false, "hush ltd": false, "total * hush_margin": false, "6 * 7": false, "hush_plan": false, "test_hidden": false, b.repo.Dir: false,
		"test_settings": true, "total = sum(items)": true, "2 failed": true, "hidden: 1 test failed": true,
	} {
		if strings.Contains(text, part) != shown {
			t.Errorf("%q should be shown: %v; in %s", part, shown, text)
		}
	}
}
