package replay

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// splicer returns the host with the donor's test part in place of its own, and
// what a difference between the two can sway.
type splicer func(c *change, f *file, host, donor []byte) ([]byte, effect)

// configSplicer lists the files that configure both the product and its tests.
func configSplicer(name string) splicer {
	switch base := path.Base(name); {
	case base == "package.json":
		return splicePackageJSON
	case base == "pyproject.toml":
		return splicePyproject
	case base == "Cargo.toml":
		return spliceCargo
	case base == "setup.cfg":
		return spliceSetupCfg
	case base == "go.mod":
		return spliceGoMod
	case base == "pom.xml":
		return splicePom
	case oneOf(base, "build.gradle", "build.gradle.kts"):
		return spliceGradle
	case oneOf(base, "Makefile", "makefile", "GNUmakefile") || path.Ext(base) == ".mk":
		return spliceMakefile
	}
	return nil
}

// jsonObject keeps its values as written: the order inside "exports" has meaning.
type jsonObject map[string]json.RawMessage

func (o jsonObject) take(donor jsonObject, key string) (changed bool) {
	var own, given any
	_, _ = json.Unmarshal(o[key], &own), json.Unmarshal(donor[key], &given) // An absent value stays nil.
	if o[key] = donor[key]; given == nil {
		delete(o, key)
	}
	return !reflect.DeepEqual(own, given)
}

func splicePackageJSON(c *change, f *file, host, donor []byte) ([]byte, effect) {
	var own, given jsonObject
	if json.Unmarshal(host, &own) != nil || own == nil || json.Unmarshal(donor, &given) != nil && f.OldPath != "" {
		return host, swaysNone
	}
	changed := false
	for _, key := range []string{"jest", "mocha", "vitest", "c8", "nyc", "ava", "tap"} {
		changed = own.take(given, key) || changed
	}
	var ownScripts, givenScripts jsonObject
	_, _ = json.Unmarshal(own["scripts"], &ownScripts), json.Unmarshal(given["scripts"], &givenScripts) // Either may have none.
	scripts := jsonObject{}
	maps.Copy(scripts, ownScripts)
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(ownScripts)), maps.Keys(givenScripts)) {
		// A script that is new runs by itself only as a hook.
		runsUnasked := f.OldPath != "" && startsWithAny(name, "pre", "post")
		if c.reach.reachesScript(name) && !buildsProduct(name) && (givenScripts[name] != nil || runsUnasked) {
			changed = scripts.take(givenScripts, name) || changed
		}
	}
	if !changed {
		return host, swaysNone
	}
	own["scripts"] = encodeJSON(scripts)
	return encodeJSON(own), swaysAll
}

func buildsProduct(script string) bool {
	return !strings.Contains(script, "test") && containsAny(script, "build", "compile", "generate")
}

func encodeJSON(object jsonObject) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(object) // Every value was decoded from valid JSON.
	return text.Bytes()
}

func spliceSetupCfg(_ *change, _ *file, host, donor []byte) ([]byte, effect) {
	return graft(host, testSections(host), donor, testSections(donor), endOf(host)), swaysAll
}

func testSections(content []byte) []part {
	var sections []part
	offset, within := 0, false
	for line := range strings.Lines(string(content)) {
		text := strings.TrimRight(line, " \r\n")
		if strings.HasPrefix(text, "[") {
			if within = startsWithAny(text, "[tool:pytest]", "[pytest]", "[coverage:", "[tox:", "[testenv"); within {
				sections = append(sections, part{key: text, start: offset})
			}
		}
		if within && text != "" {
			sections[len(sections)-1].end = offset + len(text)
		}
		offset += len(line)
	}
	return sections
}

// spliceGoMod drops the ignore directives that the donor lacks.
func spliceGoMod(_ *change, f *file, host, donor []byte) ([]byte, effect) {
	own, err := modfile.ParseLax(f.name(), host, nil)
	given, donorErr := modfile.ParseLax(f.name(), donor, nil)
	if err != nil || donorErr != nil || f.OldPath == "" {
		return host, swaysNone
	}
	var patches []patch
	for _, ignore := range own.Ignore {
		if !slices.ContainsFunc(given.Ignore, func(kept *modfile.Ignore) bool { return kept.Path == ignore.Path }) {
			patches = append(patches, patch{ignore.Syntax.Start.Byte, ignore.Syntax.End.Byte, ""})
		}
	}
	return apply(host, patches), swaysAll
}

func splicePom(_ *change, _ *file, host, donor []byte) ([]byte, effect) {
	plugins := regexp.MustCompile(`(?s)<artifactId>(maven-(?:surefire|failsafe)-plugin)</artifactId>.*?</plugin>`)
	configuration := regexp.MustCompile(`(?s)<configuration\b.*</configuration>`)
	properties := regexp.MustCompile(`<(skipTests|skipITs|test|groups|excludedGroups|maven\.test\.[\w.]+|surefire\.excludes)>[^<]*</[^>]*>`)
	parts := func(content []byte) (found []part) {
		for _, plugin := range plugins.FindAllSubmatchIndex(content, -1) {
			if at := configuration.FindIndex(content[plugin[0]:plugin[1]]); at != nil && !bytes.Contains(content[plugin[0]:plugin[1]], []byte("<executions>")) {
				found = append(found, part{string(content[plugin[2]:plugin[3]]), plugin[0] + at[0], plugin[0] + at[1]})
			} else if at != nil {
				found = append(found, part{"whole", plugin[0], plugin[1]})
			}
		}
		start, end := bytes.Index(content, []byte("<properties>")), bytes.Index(content, []byte("</properties>"))
		if start >= 0 && end > start {
			for _, at := range properties.FindAllIndex(content[start:end], -1) {
				found = append(found, part{"property", start + at[0], start + at[1]})
			}
		}
		return found
	}
	if len(donor) == 0 {
		return host, swaysNone
	}
	return graft(host, parts(host), donor, parts(donor), func(key string) int {
		if key == "property" {
			return bytes.Index(host, []byte("</properties>"))
		}
		return bytes.Index(host, []byte("<artifactId>"+key))
	}), swaysAll
}

func spliceGradle(_ *change, _ *file, host, donor []byte) ([]byte, effect) {
	parts := func(content []byte) (found []part) {
		s := parse("Build.java", content)
		for at := 0; s.has(at); at = s.statementEnd(at) + 1 {
			last := s.statementEnd(at)
			head, _, _ := strings.Cut(s.joined(at, last), "{")
			if head == "test" || strings.HasPrefix(head, "test.") || strings.HasPrefix(head, "tasks.") && containsAny(head, ".test", `"test"`, "'test'", "<Test>", "(Test") {
				found = append(found, part{"", s.start(at), s.end(last)})
			}
		}
		return found
	}
	if len(host) == 0 || len(donor) == 0 {
		return host, swaysNone
	}
	return graft(host, parts(host), donor, parts(donor), endOf(host)), swaysAll
}
