package git_test

import (
	"math/rand/v2"
	"os"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestARememberedSnapshotEqualsAFreshOne(t *testing.T) {
	folder := testkit.NewRepo(t, testkit.Files{"a": "0", "b": "0"})
	_, objects := open(t, folder.Dir)
	random := rand.New(rand.NewPCG(5, 5))
	for round := range 60 {
		name := string(rune('a' + random.IntN(3)))
		switch random.IntN(7) {
		case 0:
			_ = os.Remove(folder.Path(name))
		case 1:
			_ = os.Chmod(folder.Path(name), []os.FileMode{0o644, 0o755}[random.IntN(2)])
		case 2:
			folder.Git("add", "-A")
		case 3:
		default:
			folder.Write(testkit.Files{name: string(rune('0' + random.IntN(3)))})
		}
		glimpsed := testkit.Must(objects.NamesOnly().Snapshot(t.Context(), keepAll)).Tree
		got := testkit.Must(objects.Snapshot(t.Context(), keepAll)).Tree
		if want := snapshot(t, folder); got != want || glimpsed != want {
			t.Fatalf("round %d: got %s and %s, want %s", round, got, glimpsed, want)
		}
		onDisk, _ := os.ReadFile(folder.Path(name))
		if stored := testkit.Must(objects.ReadFiles(t.Context(), got, name))[name]; string(stored) != string(onDisk) {
			t.Fatalf("round %d: %s holds %q, want %q", round, name, stored, onDisk)
		}
	}
}
