//go:build unix

package forge

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// helpers puts a gh and an ssh on PATH. As the real gh does, this one answers
// with an enterprise variable for any host, and else with a stored login.
func helpers(t *testing.T) {
	bin := t.TempDir()
	for name, script := range map[string]string{
		"gh": `[ -n "$GH_ENTERPRISE_TOKEN" ] && echo "$GH_ENTERPRISE_TOKEN" && exit
			case "$*" in "auth token --hostname github.com"|"auth token --hostname login.example") echo "stored-$4";; *) exit 1;; esac`,
		"ssh": `[ "$2" = work ] && echo "hostname ssh.github.com" || echo "hostname $2"`,
	} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
}

// No request is made here: locate only works out where one would go.
func TestLocate(t *testing.T) {
	const both = "GH_TOKEN=cloud GH_ENTERPRISE_TOKEN=corp "
	for _, c := range []struct{ env, remotes, want string }{
		{both, "origin=https://github.com/o/r.git", "https://api.github.com/ o/r cloud"},
		{"GITHUB_TOKEN=second", "origin=git@GitHub.com:o/r", "https://api.github.com/ o/r second"},
		{"", "origin=ssh://git@ssh.github.com:443/o/r.git/", "https://api.github.com/ o/r stored-github.com"},
		{both, "origin=https://user:password@github.com:8443/o/r", "https://api.github.com/ o/r cloud"},
		{both, "origin=work:o/r.git", "https://api.github.com/ o/r cloud"},
		{both, "origin=git@github.com:fork/r upstream=git@github.com:o/r", "https://api.github.com/ o/r cloud"},
		{both, "origin=git@github.com:o/r upstream=git@other.example:x/r a=git@github.com:y/r", "https://api.github.com/ o/r cloud"},
		{both + "GH_REPO=x/y", "origin=/srv/r.git", "https://api.github.com/ x/y cloud"},
		{both + "GH_REPO=x/y", "origin=git@login.example:o/r", "https://login.example/api/v3/ x/y corp"},
		{both + "GH_REPO=corp.example/x/y", "origin=git@github.com:o/r", "https://corp.example/api/v3/ x/y corp"},
		{both + "GH_REPO=x/y GH_HOST=corp.example", "", "https://corp.example/api/v3/ x/y corp"},
		{both + "GH_HOST=corp.example:8443", "origin=ssh://git@corp.example:2222/o/r", "https://corp.example:8443/api/v3/ o/r corp"},
		{both + "GH_HOST=corp.example", "origin=http://corp.example/o/r", "https://corp.example/api/v3/ o/r corp"},
		{"GH_TOKEN=cloud GH_HOST=corp.example", "origin=git@corp.example:o/r", "https://corp.example/api/v3/ o/r "},
		{both + "GH_HOST=acme.ghe.com", "origin=acme@acme.ghe.com:o/r", "https://api.acme.ghe.com/ o/r cloud"},
		{"", "origin=git@login.example:o/r", "https://login.example/api/v3/ o/r stored-login.example"},
		{both, "origin=http://127.0.0.1:81/o/r", "http://127.0.0.1:81/api/v3/ o/r "},
		{both + "GH_HOST=[::1]:81", "origin=http://[::1]:81/o/r", "http://[::1]:81/api/v3/ o/r corp"},
		{"GH_TOKEN=cloud GITHUB_API_URL=http://localhost:81", "origin=git@github.com:o/r", "http://localhost:81/ o/r cloud"},
		{"GITHUB_API_URL=https://corp.example/api/v3", "origin=git@github.com:o/r", "https://corp.example/api/v3/ o/r "},
		{"GITHUB_TOKEN=job GITHUB_API_URL=https://corp.example/api/v3 GITHUB_SERVER_URL=https://corp.example", "origin=https://corp.example/o/r", "https://corp.example/api/v3/ o/r job"},

		{both, "origin=git@other.example:o/r", "other.example is not a known GitHub host"},
		{both, "origin=git@other.ghe.com:o/r", "not a known GitHub host"},
		{both, "origin=https://github.com.other.example/o/r", "not a known GitHub host"},
		{both, "origin=https://github.com@other.example/o/r", "not a known GitHub host"},
		{both + "GITHUB_API_URL=https://api.github.com GITHUB_SERVER_URL=https://github.com", "origin=git@other.example:o/r", "not a known GitHub host"},
		{both + "GH_HOST=127.0.0.1:81", "origin=http://127.0.0.1:82/o/r", "no git remote is on 127.0.0.1:81"},
		{both, "origin=https://github.com/../user a=../r b=C:\\r c=file:///o/r d=-oProxy:o/r", "no git remote names"},
		{both + "GITHUB_API_URL=http://corp.example", "origin=git@github.com:o/r", "must be an https URL"},
		{"GH_REPO=widget", "", "GH_REPO must be"},
	} {
		t.Run(c.env+" "+c.remotes, func(t *testing.T) {
			helpers(t)
			for entry := range strings.FieldsSeq(c.env) {
				name, value, _ := strings.Cut(entry, "=")
				t.Setenv(name, value)
			}
			var remotes []Remote
			for entry := range strings.FieldsSeq(c.remotes) {
				name, url, _ := strings.Cut(entry, "=")
				remotes = append(remotes, Remote{Name: name, URL: url})
			}
			found, err := locate(t.Context(), remotes)
			if got := found.api + " " + found.repository + " " + found.token; err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestTheDefaultOfGhComesFirst(t *testing.T) {
	helpers(t)
	for chosen, want := range map[string]string{"base": "fork/r", "x/y": "x/y"} {
		found, err := locate(t.Context(), []Remote{{"upstream", "git@github.com:o/r", ""}, {"origin", "git@github.com:fork/r", chosen}})
		if err != nil || found.repository != want {
			t.Errorf("got %q, %v; want %s", found.repository, err, want)
		}
	}
}

func TestAnyRemoteGivesASafeAddressOrNone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	parsed := 0
	for range 20000 {
		noise := func() string {
			return pick("", "", "", "", "", "..", "/", "%2F", "?", "#", "@", ":", " ", "\n", "\\", "-")
		}
		remote := fmt.Sprint(pick("https://", "http://", "ssh://git@", "git@", ""), noise(), pick("github.com", "corp.example", "127.0.0.1"), noise(),
			pick("/", ":", ":22/"), noise(), "o/", noise(), "r", pick("", ".git"), noise())
		where, ok := parseRemote(remote)
		if !ok {
			continue
		}
		parsed++
		if strings.ContainsAny(where.name+where.port+where.repository, "%?#@: \n\\") || strings.Count(where.repository, "/") != 1 ||
			strings.Contains("/"+where.repository+"/", "/../") || strings.HasPrefix(where.api(), "http:") && where.name != "127.0.0.1" {
			t.Fatalf("%q gives %+v", remote, where)
		}
	}
	if parsed < 100 {
		t.Errorf("only %d parsed", parsed)
	}
}
