package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Remote is one address of a git remote.
type Remote struct {
	Name, URL string
	// Chosen is what `gh repo set-default` noted on it.
	Chosen string
}

// target is a repository, with the way to ask about it.
type target struct {
	address
	api string
	credential
}

// environment is what the user's variables say of the forge.
type environment struct {
	// only is GH_HOST, which rules out every other site.
	only *site
	// api is GITHUB_API_URL, which is on apiSite and answers for server, or for any site without one.
	api     string
	apiSite site
	server  *site
}

func readEnvironment() (env environment, err error) {
	if env.only, err = siteIn("GH_HOST"); err != nil {
		return env, err
	}
	apiSite, err := siteIn("GITHUB_API_URL")
	if apiSite == nil {
		return env, err
	}
	env.api, env.apiSite = strings.TrimRight(variable("GITHUB_API_URL"), "/")+"/", *apiSite
	if !strings.HasPrefix(env.api, "https://") && !apiSite.cleartext {
		return env, errors.New("GITHUB_API_URL must be an https URL, or an http URL on loopback")
	}
	env.server, err = siteIn("GITHUB_SERVER_URL")
	return env, err
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func siteIn(name string) (*site, error) {
	if variable(name) == "" {
		return nil, nil
	}
	where, ok := parseSite(variable(name))
	if !ok {
		return nil, fmt.Errorf("%s does not name a host", name)
	}
	return &where, nil
}

// locate picks the repository as gh does: GH_REPO, else the first remote on a GitHub host.
func locate(ctx context.Context, remotes []Remote) (target, error) {
	env, err := readEnvironment()
	if err != nil {
		return target{}, err
	}
	named := variable("GH_REPO")
	if named != "" && !isRepository(named) {
		if !strings.Contains(named, "://") && strings.Count(named, "/") == 2 {
			named = "https://" + named
		}
		where, ok := parseRemote(named)
		if !ok {
			return target{}, errors.New("GH_REPO must be [HOST/]OWNER/REPO")
		}
		return env.named(ctx, where), nil
	}
	found, err := env.firstKnown(ctx, remotes)
	if named == "" {
		return found, err
	}
	if err != nil {
		found = env.named(ctx, address{site: *cmp.Or(env.only, env.server, &site{name: dotCom})})
	}
	found.repository = named
	return found, nil
}

func (e environment) firstKnown(ctx context.Context, remotes []Remote) (target, error) {
	remotes = slices.Clone(remotes)
	slices.SortStableFunc(remotes, func(a, b Remote) int { return cmp.Compare(b.rank(), a.rank()) })
	var unknown string
	for _, remote := range remotes {
		where, ok := parseRemote(remote.URL)
		if !ok {
			continue
		}
		if isRepository(remote.Chosen) {
			where.repository = remote.Chosen
		}
		found, ok := e.known(ctx, where)
		if !ok && where.ssh {
			where.name = sshHostname(ctx, where.name)
			found, ok = e.known(ctx, where)
		}
		if ok {
			return found, nil
		}
		unknown = cmp.Or(unknown, where.host())
	}
	switch {
	case unknown == "":
		return target{}, errors.New("no git remote names a GitHub repository; add one, or set GH_REPO")
	case e.only != nil:
		return target{}, fmt.Errorf("no git remote is on %s, which GH_HOST names", e.only.host())
	}
	return target{}, fmt.Errorf("%s is not a known GitHub host; if it is one, set GH_HOST or log in to it with gh", unknown)
}

// rank puts the repository that a fork came from before the fork.
func (r Remote) rank() int {
	if r.Chosen != "" {
		return 3
	}
	return slices.Index([]string{"origin", "github", "upstream"}, strings.ToLower(r.Name))
}

// known decides what a remote's site gets. Anyone can write a remote, so it alone never earns a token.
func (e environment) known(ctx context.Context, where address) (target, bool) {
	if e.only != nil {
		if !e.only.holds(where) {
			return target{}, false
		}
		where.port, where.cleartext = cmp.Or(e.only.port, where.port), where.cleartext || e.only.cleartext
	}
	if e.only != nil || where.name == dotCom || e.answersFor(where) {
		return e.named(ctx, where), true
	}
	if login := ghLogin(ctx, where.site); login.token != "" {
		return target{where, where.api(), cmp.Or(fromVariables(where.tokenVariables()), login)}, true
	}
	advice := fmt.Sprintf("a token goes only to a host that GH_HOST or gh names, and %s is not one", where.host())
	return target{where, where.api(), credential{advice: advice}}, where.isLoopback()
}

func (e environment) answersFor(where address) bool {
	return e.api != "" && (e.server == nil || e.server.holds(where))
}

// named is for a site that the user has named.
func (e environment) named(ctx context.Context, where address) target {
	if !e.answersFor(where) {
		return target{where, where.api(), findCredential(ctx, where.site, where.tokenVariables())}
	}
	// A workflow's token is in GITHUB_TOKEN or GH_TOKEN on every kind of host.
	variables := cloudVariables()
	if !e.apiSite.isCloud() {
		variables = append(enterpriseVariables(), variables...)
	}
	return target{where, e.api, findCredential(ctx, e.apiSite, variables)}
}
