package integrity

import (
	"slices"
	"strconv"

	"loopllm/sidecar/internal/syntax"
)

// record is a class or a struct, as far as its equality goes.
type record struct {
	name   string
	fields []field
	// derived means that the language writes an equality of all fields for it.
	derived bool
	// extendsBuiltin is a Python class that passes for a str, a number or a collection.
	extendsBuiltin bool
	// equality is the hand-written one, or nil.
	equality *function
	methods  []*function
}

type field struct {
	name string
	line int
	// exempt is a field that its declaration takes out of comparison.
	exempt bool
}

func recordsOf(s *source) map[string]*record {
	records := map[string]*record{}
	for i, t := range s.code {
		if t.Kind != syntax.Word || !oneOf(t.Text, "class", "struct") {
			continue
		}
		if r := recordAt(s, i); r != nil {
			records[r.name] = r
		}
	}
	for _, f := range s.functions {
		r := records[f.class]
		if r == nil {
			continue
		}
		r.methods = append(r.methods, f)
		switch f.name {
		case "__eq__", "eq", "equals", "Equals", "Equal", "isEqual":
			if r.equality == nil || len(f.body) > len(r.equality.body) { // The shorter overloads only delegate.
				r.equality = f
			}
		case "__init__", "constructor":
			r.addAssignedFields(f.body)
		}
	}
	return records
}

func recordAt(s *source, i int) *record {
	c := s.code
	name, open := i+1, c.find(i, "{", ";")
	if s.language == syntax.Go {
		name = nameBefore(c, i)
	}
	if !c.isKind(name, syntax.Word) {
		return nil
	}
	r := &record{name: c.at(name)}
	switch s.language {
	case syntax.Rust:
		r.derived = c.since(i, ";", "}").has("PartialEq")
		if c.at(open) != "{" {
			for n, member := range c.inside(c.find(i, "(", ";")).split(",") {
				r.fields = append(r.fields, field{strconv.Itoa(n), member[0].Line, exempts(member)})
			}
		}
	case syntax.Python:
		r.extendsBuiltin = c[i:open].has("str", "bytes", "int", "float", "Decimal", "list", "tuple", "dict")
		decorator := c.since(max(0, i-1), ";", "}")
		r.derived = decorator.at(0) == "@" && decorator.has("dataclass", "define", "frozen", "mutable", "attr", "attrs") && !exempts(decorator) || c[i:open].has("NamedTuple", "BaseModel")
	}
	for _, member := range c.inside(open).split(";", ",") {
		if at := fieldNameIn(s.language, member); member.isKind(at, syntax.Word) {
			r.fields = append(r.fields, field{member.at(at), member[at].Line, exempts(member)})
		}
	}
	return r
}

// fieldNameIn is the place of the name in a member of a type, or -1 if the member is no field.
func fieldNameIn(language syntax.Language, member code) int {
	if language == syntax.Go {
		return 0
	}
	end := member.find(0, ":", "=")
	if head := member[:end]; head.has("static", "def", "class", "@") || language != syntax.Rust && head.has("(") || language == syntax.Rust && end == len(member) {
		return -1
	}
	if oneOf(member.at(end-1), "?", "!") {
		end--
	}
	return end - 1
}

func (r *record) addAssignedFields(constructor code) {
	for i, t := range constructor {
		if oneOf(t.Text, "self", "this") && constructor.at(i+1) == "." && constructor.at(i+3) == "=" && r.field(constructor.at(i+2)) == nil {
			r.fields = append(r.fields, field{name: constructor.at(i + 2), line: t.Line})
		}
	}
}

func (r *record) field(name string) *field {
	if at := slices.IndexFunc(r.fields, func(f field) bool { return f.name == name }); at >= 0 {
		return &r.fields[at]
	}
	return nil
}

// exempts accepts compare=False, #[derivative(PartialEq = "ignore")], a `deep:"-"` tag and their like.
func exempts(declaration code) bool {
	for i, t := range declaration {
		switch {
		case oneOf(t.Text, "compare", "eq", "cmp") && declaration.reads(i+1, "=", "False"),
			oneOf(t.Text, "PartialEq", "partial_eq", "derive_where") && oneOf(unquote(declaration.at(i+2)), "ignore", "skip", "false"),
			t.Kind == syntax.String && containsAny(t.Text, `deep:"-"`, `cmp:"-"`):
			return true
		}
	}
	return false
}
