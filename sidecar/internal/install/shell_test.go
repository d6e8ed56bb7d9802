package install

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

func TestAHookCommandKeepsItsWords(t *testing.T) {
	testkit.Need(t, "sh")
	a := &author{Rand: rand.New(rand.NewPCG(1, 3))}
	words := []string{"printf", `%s\n`}
	for range 300 {
		words = append(words, "/"+strings.Join(a.some(" ", "'", "''", "’", "$HOME", "`", `\`, "é", "&", "*", "(", "#", ";"), ""))
	}
	for _, each := range []shell{posix, gitBash, powerShell, cmdExe} {
		if got := each.split(each.join(words)); !slices.Equal(got, words) {
			t.Errorf("shell %d: got %q, want %q", each, got, words)
		}
	}
	if got := string(testkit.Must(exec.Command("sh", "-c", posix.join(words)).Output())); got != strings.Join(words[2:], "\n")+"\n" {
		t.Errorf("sh got %q", got)
	}
}

func TestWindowsPathsSuitEachHostsShell(t *testing.T) {
	m := machine{system: "windows"}
	for _, each := range []struct {
		host         host
		binary, want string
	}{
		{codex(m), `C:\bin\loopllm.exe`, `"C:/bin/loopllm.exe hook`},
		{codex(m), `C:\My Tools\loopllm.exe`, `"& 'C:/My Tools/loopllm.exe' hook`},
		{claudeCode(m), `C:\My Tools\loopllm.exe`, `"'C:/My Tools/loopllm.exe' hook`},
		{antigravity(m), `C:\bin\loopllm.exe`, `"C:\\bin\\loopllm.exe hook`},
	} {
		hook := each.host.hooks.entries(launch{binary: each.binary})[1]
		if wantText(t, string(hook.value), each.want); !hook.shaped(hook.value) || !hook.slot.Match(hook.value) {
			t.Errorf("%s is not known again", hook.value)
		}
	}
}
