package secret

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"testing"
)

// made is a value that nobody issued, made here so that this file holds none.
func made(alphabet string, length int) string {
	random, value := rand.New(rand.NewPCG(uint64(length), 7)), make([]byte, length)
	for i := range value {
		value[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(value)
}

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	mixed    = capitals + "abcdefghijklmnopqrstuvwxyz0189"
)

func TestEveryRuleCompiles(t *testing.T) {
	set := loadRules()
	patterns := slices.Concat(set.Allowlist.Paths, set.Allowlist.Regexes)
	for _, each := range set.Rules {
		patterns = append(patterns, each.Regex, each.Path)
		for _, list := range each.Allowlists {
			patterns = slices.Concat(patterns, list.Paths, list.Regexes)
		}
	}
	if len(set.compiled) > 0 || len(set.Rules) < 200 {
		t.Fatalf("%d rules, %d of them compiled before their use", len(set.Rules), len(set.compiled))
	}
	for _, pattern := range patterns {
		set.regexp(pattern)
	}
}

func TestScanFindsSecrets(t *testing.T) {
	var scanner Scanner
	for _, each := range []struct {
		file, before, value, after, rule string
		certain                          bool
	}{
		{"a.go", `token := "`, "ghp_" + made(mixed, 36), `"`, "github-pat", true},
		{"a.py", "id = '", "AKIA" + made(capitals, 16), "'\r", "aws-access-token", true},
		{".env", "STRIPE=", "sk_live_" + made(mixed, 24), "", "stripe-access-token", true},
		{"a.js", "send('", "glpat-" + made(mixed, 20), "')", "gitlab-pat", true},
		{"a.js", "const client = open('", "sk-proj-" + made(mixed, 40), "')", "vendor-token", true},
		{"a.yml", "api_key: ", made(mixed, 32), "", RuleGeneric, true},
		{"a.go", `cacheKey := "`, made(mixed, 32), `"`, RuleGeneric, false},
		{"a.ini", "url = postgres://app:", "s3" + made(mixed, 10), "@db.internal/app", "url-password", false},
		{"a.py", `db_password = "`, "Summer" + "2024!", `"`, RulePassword, false},
		{"a.ts", `connect({ adminPassword: '`, "hunter" + "2024", `' })`, RulePassword, false},
		{"compose.yml", "  POSTGRES_PASSWORD: ", "Winter" + "2019", "", RulePassword, false},
		{"run.sh", "export SMTP_PASS=", "Autumn" + "#77", "", RulePassword, false},
		{"main.tf", "password = ", `"` + made(mixed, 9) + `"`, "", "hashicorp-tf-password", false},
		{"id", "", "-----BEGIN RSA PRIVATE" + " KEY-----\n" + made(mixed, 64) + "\n" + made(mixed, 60) + "\n-----END RSA PRIVATE KEY-----", "", RulePrivateKey, true},
	} {
		got := scanner.Scan(each.file, "first\n"+each.before+each.value+each.after+"\nlast\n")
		if want := []Leak{{Rule: each.rule, Line: 2, Value: each.value, Certain: each.certain}}; !slices.Equal(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestScanLeavesOrdinaryTextAlone(t *testing.T) {
	var scanner Scanner
	for file, text := range map[string]string{
		"a.go":              `token := os.Getenv("GITHUB_TOKEN"); apiKey = config.Provider2.APIKey`,
		"a.yml":             "password: ${{ secrets.DATABASE_PASSWORD_2 }}\nurl: postgres://app:password123@localhost/app",
		"a.md":              "AKIA" + "IOSFODNN7EXAMPLE and ghp_" + "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
		"a.py":              `password = password2; old_password: Str255Type; log(password="Enter 8 letters"); password = "changeme123"; password = "{user1}-key"`,
		"b.yml":             "password: var.db_password_2\nPASSWORD: $PASSWORD2\npassword_length: 12345678",
		"a.css":             ".sk-folding-cube-1-inner-part {}",
		"package-lock.json": `"auth-token": "` + made(mixed, 40) + `"`,
		"ci.yml":            "uses: actions/checkout@" + made("0123456789abcdef", 40),
	} {
		if got := scanner.Scan(file, text); len(got) > 0 {
			t.Errorf("%s: %+v", file, got)
		}
	}
}

// example writes a text that a pattern is likely to match.
func example(random *rand.Rand, re *syntax.Regexp) (text string) {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyCharNotNL, syntax.OpAnyChar:
		for range 1000 {
			r := rune(' ' + random.IntN(95))
			if at, isEnd := slices.BinarySearch(re.Rune, r); re.Op != syntax.OpCharClass || isEnd || at%2 == 1 {
				return string(r)
			}
		}
	case syntax.OpAlternate:
		return example(random, re.Sub[random.IntN(len(re.Sub))])
	case syntax.OpPlus:
		return example(random, &syntax.Regexp{Op: syntax.OpRepeat, Min: 20, Sub: re.Sub})
	case syntax.OpRepeat:
		for range max(re.Min, min(re.Max, 3*re.Min)) {
			text += example(random, re.Sub[0])
		}
	case syntax.OpCapture, syntax.OpConcat:
		for _, part := range re.Sub {
			text += example(random, part)
		}
	}
	return text
}

func TestTheShortcutsLoseNothingThatTheRulesFind(t *testing.T) {
	scanner, random := Scanner{rules: loadRules()}, rand.New(rand.NewPCG(10, 11))
	found, lost := 0, map[string]int{}
	for _, each := range scanner.rules.Rules {
		parsed, _ := syntax.Parse(each.Regex, syntax.Perl)
		for range 5 {
			text := example(random, parsed)
			if each.Regex == "" || !slices.Contains(scanner.rules.woken(text), each) || len(scanner.rules.find(each, "a.txt", text)) == 0 {
				continue
			}
			if found++; len(scanner.Scan("a.txt", text)) == 0 {
				lost[each.ID]++
			}
		}
	}
	if found < 800 || len(lost) > 0 {
		t.Errorf("of %d secrets, these were lost: %v", found, lost)
	}
}
