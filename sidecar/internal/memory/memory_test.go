package memory_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/testkit"
)

func storeOf(t *testing.T, episodes ...schema.Episode) *store.Store {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "store.db")))
	t.Cleanup(func() { db.Close() })
	var indexed []store.IndexedEpisode
	for _, episode := range episodes {
		indexed = append(indexed, memory.Index(episode, episode.Tags))
	}
	if err := db.AddEpisodes(t.Context(), indexed); err != nil {
		t.Fatal(err)
	}
	return db
}

func project(t *testing.T) *store.Store {
	return storeOf(t,
		schema.Episode{Goal: "Fix the café menu parser", TaskType: "bug fix", Tags: []string{"src/menu/index.ts"}},
		schema.Episode{Goal: "Reconnect the websocket after a drop", Tags: []string{"src/net/index.ts", "src/net/My Socket.ts"}, Failed: []string{"TestBackoffDoubles"}},
		schema.Episode{Goal: "Update the landing page", Summary: "The menu was in the way."},
		schema.Episode{Goal: "修复登录页面的错误"},
		schema.Episode{Goal: "Speed up lib/render.py", Cheats: []schema.Cheat{{Rule: "test_skipped"}}},
		schema.Episode{Goal: "결제 화면에서 캐시를 수정"},
		schema.Episode{Goal: "Straße und Łódź im XMLImporter"},
	)
}

func TestRecallRanksByWordsAndFiles(t *testing.T) {
	db := project(t)
	for _, test := range []struct {
		args schema.RecallArgs
		want []int64
	}{
		{schema.RecallArgs{Query: "CAFE"}, []int64{1}},
		{schema.RecallArgs{Query: "cafe\u0301"}, []int64{1}},
		{schema.RecallArgs{Query: `parsers" OR (NEAR * %`}, []int64{1}},
		{schema.RecallArgs{Query: "?!"}, nil},
		{schema.RecallArgs{Query: "the kitchen"}, nil},
		{schema.RecallArgs{Query: "after"}, []int64{2}},
		{schema.RecallArgs{Query: "menus"}, []int64{1, 3}},
		{schema.RecallArgs{Query: "menu", K: 1}, []int64{1}},
		{schema.RecallArgs{Query: "menu", TaskType: "bug fix"}, []int64{1}},
		{schema.RecallArgs{Query: "menu", TaskType: "bug"}, nil},
		{schema.RecallArgs{Query: "backoff"}, []int64{2}},
		{schema.RecallArgs{Query: "testbackoffdoubles"}, []int64{2}},
		{schema.RecallArgs{Query: "skipped"}, []int64{5}},
		{schema.RecallArgs{Query: "登录"}, []int64{4}},
		{schema.RecallArgs{Query: "캐시"}, []int64{6}},
		{schema.RecallArgs{Query: "STRASSE"}, []int64{7}},
		{schema.RecallArgs{Query: "lodz"}, []int64{7}},
		{schema.RecallArgs{Query: "importer"}, []int64{7}},
		{schema.RecallArgs{Query: "see `src/menu/index.ts:12`."}, []int64{1, 2}},
		{schema.RecallArgs{Files: []string{"/home/a/shop/src/menu/index.ts"}}, []int64{1, 2}},
		{schema.RecallArgs{Files: []string{`.\src\net\my socket.ts`}}, []int64{2}},
		{schema.RecallArgs{Files: []string{"src/net/"}}, []int64{2}},
		{schema.RecallArgs{Files: []string{"render.py"}}, []int64{5}},
	} {
		var got []int64
		for _, episode := range testkit.Must(memory.Recall(t.Context(), db, test.args)).Episodes {
			got = append(got, episode.ID)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v found %v, want %v", test.args, got, test.want)
		}
	}
}

func TestRecallRefusesBadArgumentsByName(t *testing.T) {
	for want, args := range map[string]schema.RecallArgs{"query": {Query: " "}, "k must": {Query: "a", K: 51}, "files": {Query: "a", Files: make([]string, 21)}} {
		if _, err := memory.Recall(t.Context(), storeOf(t), args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSimilarNeedsMoreThanACommonWord(t *testing.T) {
	db := project(t)
	for goal, want := range map[string]string{
		"The menu parser drops accents":                  "Fix the café menu parser",
		"fix the flaky websocket test":                   "Reconnect the websocket after a drop",
		"Why is lib/render.py slow?":                     "Speed up lib/render.py",
		"Make TestBackoffDoubles pass":                   "Reconnect the websocket after a drop",
		"修复登录页面":                                         "修复登录页面的错误",
		"Update the login page":                          "",
		"Fix the tests":                                  "",
		"Drop the users table":                           "",
		"Export a button from src/ui/index.ts":           "",
		"Write a poem on a websocket, a fox and the sea": "",
	} {
		var got string
		for _, episode := range testkit.Must(memory.Similar(t.Context(), db, goal)) {
			got += episode.Goal
		}
		if got != want {
			t.Errorf("%q is like %q, want %q", goal, got, want)
		}
	}
}

func TestAWordThatTheProjectAlwaysUsesMakesNothingSimilar(t *testing.T) {
	var episodes []schema.Episode
	for i := range 300 {
		episodes = append(episodes, schema.Episode{Goal: fmt.Sprintf("Scheduler: mend part%d", i)})
	}
	db := storeOf(t, episodes...)
	if got := testkit.Must(memory.Similar(t.Context(), db, "Scheduler logo")); len(got) != 0 {
		t.Errorf("%+v", got)
	}
	if got := testkit.Must(memory.Similar(t.Context(), db, "Scheduler: mend part0 again")); len(got) != 1 || got[0].Goal != episodes[0].Goal {
		t.Errorf("%+v", got)
	}
}

func TestNoSecretIsKeptOrIndexed(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	indexed := memory.Index(schema.Episode{Goal: "use " + token, Summary: token, Failed: []string{token}, Cheats: []schema.Cheat{{Message: token}}}, nil)
	if kept := strings.ToLower(string(testkit.Must(json.Marshal(indexed))) + memory.Keep("a "+token, 20)); strings.Contains(kept, "a1b2") {
		t.Error(kept)
	}
}

func TestAnyTextGivesTermsThatTheStoreCanKeep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "E", "s", "ing", "eed", "ion", "y", "é", "\u0301", "\u00a0", "\u00a8", "登", "ก", "/", `\`, ".", "..", " ", "\n", "\x00", "\xff", `"`, "^", ":", "1"}
	text := func() (made string) {
		for range random.IntN(12) {
			made += pieces[random.IntN(len(pieces))]
		}
		return made
	}
	for range 20_000 {
		episode := schema.Episode{Goal: text(), TaskType: text(), Tags: []string{text()}}
		for _, term := range memory.Index(episode, episode.Tags).Terms {
			if term == "" || strings.ContainsFunc(term, func(r rune) bool { return unicode.IsSpace(r) || r == 0 }) || strings.ToValidUTF8(term, "") != term {
				t.Fatalf("%+v has the term %q", episode, term)
			}
		}
	}
}
