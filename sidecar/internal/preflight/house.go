package preflight

import (
	"context"
	"path"
	"slices"
	"strings"

	"loopllm/sidecar/internal/config"
	"loopllm/sidecar/internal/prtext"
	"loopllm/sidecar/internal/textfile"
)

const maxTemplateBytes = 16 << 10

// houseRules are the files in which a repository says what it wants of a pull request.
type houseRules struct {
	// config is the base's, or nil.
	config       []byte
	conventional bool
	// templates names the one that GitHub would use first.
	templates []string
	texts     map[string][]byte
}

// readRules reads the base's newest commit, as a forge does. A template or linter that the change adds counts too.
func (s *subject) readRules(ctx context.Context) (houseRules, error) {
	listed, err := s.objects.List(ctx, s.base.Commit, prtext.TemplateFolders()...)
	if err != nil {
		return houseRules{}, err
	}
	for _, entry := range listed {
		if prtext.IsTemplate(entry) && path.Ext(entry) == "" {
			inside, err := s.objects.List(ctx, s.base.Commit, entry+"/")
			if err != nil {
				return houseRules{}, err
			}
			listed = append(listed, inside...)
		}
	}
	isTemplate := func(file string) bool { return prtext.IsTemplate(file) || prtext.IsTemplate(path.Dir(file)) }
	isWanted := func(file string) bool { return isTemplate(file) || prtext.IsConventionFile(file) }
	var rules houseRules
	wanted := slices.DeleteFunc(listed, func(file string) bool { return !isWanted(file) && file != config.FileName })
	if rules.texts, err = s.objects.ReadFiles(ctx, s.base.Commit, wanted...); err != nil {
		return rules, err
	}
	files, err := s.files()
	for _, f := range files {
		if f.OldPath == "" && isWanted(f.Path) && rules.texts[f.Path] == nil {
			rules.texts[f.Path] = f.New
		}
	}
	rules.config = rules.texts[config.FileName]
	for file, text := range rules.texts {
		if !isTemplate(file) {
			rules.conventional = rules.conventional || prtext.AsksForConventional(string(text))
		} else if len(text) <= maxTemplateBytes {
			rules.templates = append(rules.templates, file)
		}
	}
	prtext.SortTemplates(rules.templates)
	return rules, err
}

// usualTemplate is "" if there is none, or several and no default.
func (r houseRules) usualTemplate() string {
	if len(r.templates) == 1 || len(r.templates) > 1 && prtext.IsTemplate(r.templates[0]) {
		return r.templates[0]
	}
	return ""
}

// namedTemplate takes a path, or a file's name with or without its ending.
func (r houseRules) namedTemplate(name string) string {
	for _, file := range r.templates {
		base := path.Base(file)
		if file == name || strings.EqualFold(base, name) || strings.EqualFold(strings.TrimSuffix(base, path.Ext(base)), name) {
			return file
		}
	}
	return ""
}

func (r houseRules) template(file string) prtext.Template {
	text, _ := textfile.Decode(r.texts[file]) // it replaces what it cannot read
	return prtext.ParseTemplate(string(text))
}
