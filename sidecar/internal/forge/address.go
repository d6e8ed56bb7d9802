package forge

import (
	"net/netip"
	"net/url"
	"strings"
)

const (
	dotCom = "github.com"
	// tenants is the domain under which GitHub hosts enterprises with data residency.
	tenants = ".ghe.com"
)

// site is where a forge is served.
type site struct {
	name, port string
	// cleartext is allowed on loopback only.
	cleartext bool
}

// address is a repository on a site.
type address struct {
	site
	repository string
	// ssh means that the name may be an alias, and that the API's port is unknown.
	ssh bool
}

// parseRemote reads a git URL in any form that has a host.
func parseRemote(remote string) (address, bool) {
	remote = strings.TrimSpace(remote)
	if host, path, isSCP := strings.Cut(remote, ":"); isSCP && !strings.HasPrefix(path, "//") && !strings.Contains(host, "/") {
		remote = "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
	}
	parsed, err := url.Parse(remote)
	if err != nil {
		return address{}, false
	}
	where, isHost := siteOf(parsed)
	repository := strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")
	return address{where, repository, strings.Contains(parsed.Scheme, "ssh")}, isHost && isRepository(repository)
}

// parseSite reads a host with an optional port, or a URL.
func parseSite(text string) (site, bool) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil {
		return site{}, false
	}
	return siteOf(parsed)
}

func siteOf(parsed *url.URL) (site, bool) {
	where := site{name: canonical(parsed.Hostname())}
	where.cleartext = parsed.Scheme == "http" && where.isLoopback()
	if !where.isCloud() && (where.cleartext || parsed.Scheme == "https" && parsed.Port() != "443") {
		where.port = parsed.Port()
	}
	return where, where.isLoopback() || isName(where.name) && where.name[0] != '-'
}

// canonical gives ssh.github.com, api.acme.ghe.com and the like the name that gh knows them by.
func canonical(host string) string {
	host = strings.ToLower(host)
	if strings.HasSuffix(host, "."+dotCom) {
		return dotCom
	}
	if tenant, ok := strings.CutSuffix(host, tenants); ok {
		return tenant[strings.LastIndex(tenant, ".")+1:] + tenants
	}
	return host
}

func isRepository(text string) bool {
	owner, name, _ := strings.Cut(text, "/")
	return isName(owner) && isName(name)
}

// isName admits what is safe as one part of a URL's path.
func isName(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return strings.Trim(text, ".") != "" && strings.Trim(text, allowed) == ""
}

func (s site) isCloud() bool { return s.name == dotCom || strings.HasSuffix(s.name, tenants) }

func (s site) isLoopback() bool {
	ip, err := netip.ParseAddr(s.name)
	return s.name == "localhost" || err == nil && ip.IsLoopback()
}

// host is the site as GH_HOST would name it.
func (s site) host() string {
	host := s.name
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if s.port != "" {
		host += ":" + s.port
	}
	return host
}

func (s site) api() string {
	switch {
	case s.isCloud():
		return "https://api." + s.name + "/"
	case s.cleartext:
		return "http://" + s.host() + "/api/v3/"
	}
	return "https://" + s.host() + "/api/v3/"
}

// holds says whether a site that the user named is the one that an address is on.
func (s site) holds(a address) bool {
	return s.name == a.name && (s.port == "" || a.ssh || s.port == a.port)
}
