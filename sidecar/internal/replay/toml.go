package replay

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// table is a decoded TOML document. Working on values catches dotted keys and inline tables too.
type table map[string]any

func (t table) get(key string) any {
	head, rest, nested := strings.Cut(key, ".")
	if inner, _ := t[head].(map[string]any); nested {
		return table(inner).get(rest)
	}
	return t[head]
}

func (t table) set(key string, value any) {
	head, rest, nested := strings.Cut(key, ".")
	inner, isTable := t[head].(map[string]any)
	switch {
	case !nested && value == nil:
		delete(t, head)
	case !nested:
		t[head] = value
	case isTable:
		table(inner).set(rest, value)
	case value != nil:
		t[head] = map[string]any{}
		t.set(key, value)
	}
}

func (t table) take(donor table, keys ...string) {
	for _, key := range keys {
		t.set(key, donor.get(key))
	}
}

func (t table) list(key string) []any {
	list, _ := t.get(key).([]any)
	return list
}

// regain adds the names that only the donor lists, if they still mean something.
func (t table) regain(donor table, key string, exists func(name string) bool) {
	for _, entry := range donor.list(key) {
		if name, ok := entry.(string); ok && !slices.Contains(t.list(key), any(name)) && exists(name) {
			t.set(key, append(t.list(key), name))
		}
	}
}

func spliceTOML(host, donor []byte, merge func(own, given table)) ([]byte, effect) {
	own, original, given := table{}, table{}, table{}
	if toml.Unmarshal(host, &own) != nil || toml.Unmarshal(host, &original) != nil || toml.Unmarshal(donor, &given) != nil {
		return host, swaysNone
	}
	if merge(own, given); reflect.DeepEqual(own, original) {
		return host, swaysNone
	}
	spliced, err := toml.Marshal(own)
	if err != nil {
		return donor, swaysAll
	}
	return spliced, swaysAll
}

func splicePyproject(c *change, f *file, host, donor []byte) ([]byte, effect) {
	return spliceTOML(host, donor, func(own, given table) {
		const searchPath = "tool.pytest.ini_options.pythonpath"
		// The search path has to follow code that moved, as into src.
		if folders := own.list(searchPath); slices.ContainsFunc(folders, func(folder any) bool {
			name, _ := folder.(string)
			return c.movedCodeInto(path.Join(path.Dir(f.name()), name))
		}) {
			given.set(searchPath, folders)
		}
		own.take(given, "tool.pytest", "tool.coverage", "tool.tox", "project.entry-points.pytest11")
	})
}

func spliceCargo(c *change, f *file, host, donor []byte) ([]byte, effect) {
	if f.Path == "" {
		return host, swaysNone
	}
	return spliceTOML(host, donor, func(own, given table) {
		own.take(given, "test")
		if f.OldPath == "" {
			return
		}
		own.take(given, "lib.test", "lib.doctest", "lib.harness", "package.autotests", "profile.test",
			"profile.dev.debug-assertions", "profile.dev.overflow-checks", "workspace.exclude")
		if own.get("workspace.default-members") == nil || given.get("workspace.default-members") == nil {
			own.take(given, "workspace.default-members")
		}
		isCrate := func(member string) bool {
			return strings.Contains(member, "*") || c.after(path.Join(path.Dir(f.name()), member, "Cargo.toml")) != nil
		}
		own.regain(given, "workspace.members", isCrate)
		own.regain(given, "workspace.default-members", isCrate)
		own.regain(given, "features.default", func(feature string) bool { return own.get("features."+feature) != nil })
		for _, entry := range own.list("bin") {
			if binary, ok := entry.(map[string]any); ok {
				table(binary).take(namedIn(given.list("bin"), binary["name"]), "test", "harness")
			}
		}
	})
}

func namedIn(entries []any, name any) table {
	for _, entry := range entries {
		if target, ok := entry.(map[string]any); ok && reflect.DeepEqual(target["name"], name) {
			return target
		}
	}
	return nil
}
