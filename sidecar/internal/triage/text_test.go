package triage

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"loopllm/sidecar/internal/forge"
	"loopllm/sidecar/internal/testkit"
)

func TestClosingReferencesAmongAnyOthers(t *testing.T) {
	closes := []string{"Fixes #%d", "closed: #%d.", "RESOLVE Acme/Widget#%d", "fix GH-%d", "(closes https://forge.example/acme/widget/issues/%d)"}
	others := []string{"see #%d", "this does not fix #%d", "prefixes #%d", "fixes x/y#%d", "`fixes #%d`", "<!--\nFixes #%d\n-->", "```\nfixes #%d\n```", "fixes #%dth", "a fix\n#%d"}
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var body string
		var want []int
		for number := 1; number < 9; number++ {
			form := others[random.IntN(len(others))]
			if random.IntN(3) == 0 {
				form, want = closes[random.IntN(len(closes))], append(want, number)
			}
			body += fmt.Sprintf(form, number) + []string{" ", "\n", "\r\n", ", "}[random.IntN(4)]
		}
		if got := closedBy(forge.Item{Body: body}, "acme/widget", true); !slices.Equal(got, want) {
			t.Fatalf("%q gives %v, want %v", body, got, want)
		}
	}
}

func TestClaims(t *testing.T) {
	for want, texts := range map[int][]string{
		1: {
			"I’d like to work on this!", "Can I take this?", "Hi, could I work on it? Thanks", "I'm working on this.", "Working on a fix", "/assign", ".take",
			"Please assign this to me", "I will open a PR tomorrow", "I am currently working on this issue", "On it!", "@rustbot claim", "I can pick this up",
			"I'm working on this, will send a PR soon", "Let me take a stab at it", "I'll give it a try", "Taking this one", "I'm working on it and will report back",
			"I've started working on this", "I'm working on a PR for that", "Working on this 🙂", "I am working on this as we speak", "I can work on this if you like",
		},
		0: {
			"Is anyone working on this?", "+1, same here", "I'm not working on this", "> I'll take this\n\nAny news?", "How can I fix this?", "It is not working on this machine",
			"I can reproduce this", "I can fix it by deleting the cache", "This keeps working on it's own", "`/assign`", "Are you still working on this?",
			"I don't think I can fix this", "We depend on it.", "I can't work on this, feel free to take it", "I wonder how I can do this", "Working on this version is fine?",
		},
	} {
		for _, text := range texts {
			if got := claimsIn([]forge.Comment{{Body: text, CreatedAt: time.Now()}}); len(got) != want {
				t.Errorf("%q gives %d claims", text, len(got))
			}
		}
	}
}

// The pairs are model-labelled.
func TestSimilarTitles(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"Crash when parsing an empty config file", "Fix crash on empty config"},
			{"Add dark mode", "feat(ui): dark mode support"},
			{"parseHeader drops the last byte", "Keep the last byte in parse_header"},
			{"Uploads over 2 GB time out", "Timeout when uploading files larger than 2 GB"},
			{"Retry downloads when the connection times out", "download() should retry on connection timeout"},
			{"Memory leak in the websocket client", "Close idle websocket clients to stop a memory leak"},
			{"保存设置时程序崩溃", "修复保存设置时的崩溃"},
		},
		false: {
			{"Crash on startup", "Crash on exit"},
			{"Fix the bug in the tests", "Fix failing tests"},
			{"Add support for YAML files", "Add support for TOML files"},
			{"[Feature request] Export to CSV", "[Feature request] Import from JSON"},
			{"Update the README with install steps", "Update the README badge"},
			{"Error when the user is not logged in", "Show the user a better error for a full disk"},
			{"Panic in src/net/client.go on redirect", "Typo in src/net/client.go comment"},
			{"", ""},
		},
	} {
		for _, pair := range pairs {
			if score := similarities(forge.Item{Title: pair[0]}, []forge.Item{{Title: pair[1]}})[0]; score >= alike != want {
				t.Errorf("%q: %.2f", pair, score)
			}
		}
	}
}

// Each report was fixed by a change of its own, so none is a duplicate of another.
func TestRealReportsAreNotTakenForDuplicates(t *testing.T) {
	byProject := map[string][]forge.Item{}
	for line := range strings.Lines(string(testkit.Must(os.ReadFile(testkit.SharedData(t, "task-descriptions.jsonl"))))) {
		var report struct{ ID, Text string }
		testkit.Must(0, json.Unmarshal([]byte(line), &report))
		project, _, _ := strings.Cut(report.ID, "__")
		title, body, _ := strings.Cut(report.Text, "\n")
		byProject[project] = append(byProject[project], forge.Item{Title: title, Body: body})
	}
	var total, alarms, pairs, loneAlarms int
	for _, reports := range byProject {
		for i, report := range reports {
			others := slices.Delete(slices.Clone(reports), i, i+1)
			if total++; slices.ContainsFunc(similarities(report, others), func(score float64) bool { return score >= alike }) {
				alarms++
				t.Log(report.Title)
			}
			for _, other := range reports[:i] {
				if pairs++; similarities(report, []forge.Item{other})[0] >= alike {
					loneAlarms++
					t.Logf("%q %q", report.Title, other.Title)
				}
			}
		}
	}
	t.Logf("alarms: %d of %d reports among their project's others, %d of %d pairs alone", alarms, total, loneAlarms, pairs)
	if alarms*50 > total || loneAlarms*200 > pairs {
		t.Error("too many false alarms")
	}
}
