package forge

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// helperTimeout ends the wait for a program that is stuck, as gh is on a locked keyring.
const helperTimeout = 5 * time.Second

// credential is a token and where it came from, or else advice on how to give one.
type credential struct{ token, source, advice string }

func cloudVariables() []string { return []string{"GH_TOKEN", "GITHUB_TOKEN"} }

func enterpriseVariables() []string {
	return []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
}

func (s site) tokenVariables() []string {
	if s.isCloud() {
		return cloudVariables()
	}
	return enterpriseVariables()
}

func findCredential(ctx context.Context, where site, variables []string) credential {
	if found := fromVariables(variables); found.token != "" {
		return found
	}
	return cmp.Or(ghLogin(ctx, where), credential{advice: fmt.Sprintf("set %s, or run `gh auth login`", variables[0])})
}

func fromVariables(names []string) credential {
	for _, name := range names {
		if token := variable(name); token != "" {
			return credential{token: token, source: name}
		}
	}
	return credential{}
}

// ghLogin is the token that gh has stored for a site. With the variables in
// sight, gh would answer with one of them for any host at all.
func ghLogin(ctx context.Context, where site) credential {
	hidden := append(cloudVariables(), enterpriseVariables()...)
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(hidden, strings.ToUpper(name))
	})
	if token := ask(ctx, env, "gh", "auth", "token", "--hostname", where.host()); token != "" {
		return credential{token: token, source: "gh"}
	}
	return credential{}
}

// sshHostname resolves an alias of the user's ssh config. It makes no connection.
func sshHostname(ctx context.Context, alias string) string {
	for line := range strings.Lines(ask(ctx, nil, "ssh", "-G", alias)) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "hostname "); ok && isName(name) {
			return canonical(name)
		}
	}
	return alias
}

// ask gives a program's answer, or "" if it has none or is not installed.
func ask(ctx context.Context, env []string, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, helperTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.WaitDelay = env, time.Second
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}
