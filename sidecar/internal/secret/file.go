// Package secret recognises credentials, so that they can be kept from
// anything that leaves the machine.
package secret

import (
	"path"
	"slices"
	"strings"
)

// IsFile reports whether a file's name says that it holds credentials.
func IsFile(file string) bool {
	file = "/" + strings.ToLower(strings.ReplaceAll(file, `\`, "/"))
	name, extension := path.Base(file), path.Ext(file)
	switch extension {
	case ".example", ".sample", ".template", ".dist", ".pub", ".md",
		".go", ".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".rs", ".java", ".kt", ".cs", ".rb", ".php":
		return false // code is never hidden for its name
	case ".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".keytab", ".tfstate", ".tfvars", ".ovpn", ".kubeconfig":
		return true
	case "", ".json", ".yml", ".yaml", ".toml", ".ini", ".txt", ".xml", ".properties", ".csv":
		stem := strings.TrimPrefix(strings.TrimSuffix(name, extension), ".")
		if slices.Contains([]string{"secret", "secrets", "credentials", "kubeconfig", "application_default_credentials"}, stem) ||
			extension == ".json" && hasPrefix(stem, "client_secret", "service-account", "service_account", "serviceaccount") {
			return true
		}
	}
	switch name {
	case ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", ".s3cfg", ".vault-token", ".dev.vars":
		return true
	}
	return hasPrefix(name, ".env.", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519") ||
		hasSuffix(file, "/.docker/config.json", "/.kube/config", ".tfstate.backup", ".tfvars.json") ||
		strings.Contains(file, "/.ssh/") || strings.Contains(file, "/.gnupg/")
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
