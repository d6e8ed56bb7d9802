package runner

import (
	"regexp"
	"slices"
	"strings"
)

// environment is a list of NAME=value, in which the last of a name wins.
type environment []string

func cutVariable(entry, name string) (value string, ok bool) {
	key, value, _ := strings.Cut(entry, "=")
	return value, key == name || onWindows && strings.EqualFold(key, name)
}

func (e environment) get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, ok := cutVariable(entry, name); ok {
			return value
		}
	}
	return ""
}

func (e *environment) set(name, value string) {
	*e = append(slices.DeleteFunc(*e, func(entry string) bool {
		_, ok := cutVariable(entry, name)
		return ok
	}), name+"="+value)
}

func (e *environment) prepend(name, entry, separator string) {
	if value := e.get(name); value != "" {
		entry += separator + value
	}
	e.set(name, entry)
}

// extend adds an entry to a list in a variable. A script may replace the
// variable, so the programs that read it are made to put the entry back.
func (l *launch) extend(variable, entry, separator string, programs ...string) error {
	if l.env.get(variable) != "" || !l.givesDefault(variable) {
		l.env.prepend(variable, entry, separator)
	}
	if !l.mentions(variable) {
		return nil
	}
	for _, program := range programs {
		if err := l.shim(program, "path/extend.sh", "variable", variable, "entry", entry, "separator", separator); err != nil {
			return err
		}
	}
	return nil
}

// givesDefault finds `NAME ?= x` and `${NAME:-x}`, which setting the variable would switch off.
func (l *launch) givesDefault(variable string) bool {
	return l.mentions(variable) &&
		regexp.MustCompile(variable+`\s*\?=|\$\{`+variable+`:?[-=][^}]|ifndef\s+`+variable).MatchString(l.scripts)
}
