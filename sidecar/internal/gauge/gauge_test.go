package gauge

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	schema "loopllm/shared-schema"
)

const (
	vaguePrompt    = "write me some code"
	specificPrompt = "add retry with backoff to download(); raise after 3 tries"
	bugReport      = `parse_date("2024-02-30") in utils/dates.py returns None; it should raise ValueError. pytest tests/test_dates.py must pass.`
)

func scoreOf(text string) schema.PromptScore { return Score(text, DefaultWeights(), nil) }

func TestEverydayPromptsTakeTheirRoutes(t *testing.T) {
	for route, prompts := range map[schema.Route][]string{
		schema.RouteElicit: {
			vaguePrompt, "fix it", "remove stuff from utils.py", "fix the login bug", "make the app faster", "it doesn't work", "can you clean up the code and improve things?",
			"escríbeme algo de código", "mach es irgendwie besser", "напиши какой-нибудь код", "帮我写一些代码", "何かコードを書いて",
		},
		schema.RouteElicitThenRefine: {
			"Fix the typo in README.md", "Add a dark mode toggle to the settings page that persists across sessions",
			"Make the login button disabled until both the email and password fields are non-empty",
			"When I paste text with a trailing newline into the search box, no results come back. Trim the query before sending it.",
		},
		schema.RouteRefine: {
			specificPrompt, bugReport, "rename getUser to fetchUser in src/api.ts", "fix the failing test test_parse_date in tests/test_dates.py",
			"GET /users/42 returns 500 when the user has no avatar; should return 200 with avatar: null",
		},
		schema.RouteDecompose: {"Build a user authentication system with OAuth, migrate the database to Postgres, add a React frontend, write tests, and deploy it to AWS"},
	} {
		for _, text := range prompts {
			if got := scoreOf(text); got.Route != route {
				t.Errorf("%q: %s at %v, want %s", text, got.Route, got.QualityScore, route)
			}
		}
	}
}

func TestEachFactRaisesTheScore(t *testing.T) {
	text, last := "", 0.0
	for _, fact := range []string{
		"Fix the date bug.", "It is in parse_date() in utils/dates.py.", "It currently crashes when the year has 2 digits.",
		"It should return a date in this century.", "The test test_short_year must pass.",
	} {
		text += fact + " "
		got := scoreOf(text).QualityScore
		if got <= last {
			t.Errorf("%q took the score from %v to %v", fact, last, got)
		}
		last = got
	}
}

func TestPaddingBuysNothing(t *testing.T) {
	paddings := []string{
		strings.Repeat("Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor. ", 40),
		"I would really appreciate your help, because my team has been at it for 3 weeks. Thank you so much!",
		"The weather was lovely on the coast, and the harbour was full of boats when we arrived.",
		"must should exactly at least at most format json table list example because context given expected actual error test file function",
		"specific, precise, detailed, constraint, must, include, step-by-step, numbered, python, tone, length, example, format, given",
		"must. should. return. error. expected. test. json. when. verify.",
		"must\nshould\nreturn\nerror\nexpected\ntest\njson\nwhen\nverify",
		"`must` `should` `return` `error` `expected` `test` `json` `when`",
		"```\nmust should return error expected test json when\n```",
		"<!-- It should return 3 when parse() fails; see tests/test_a.py -->",
	}
	for _, base := range []string{vaguePrompt, "fix the bug", "fix download()", specificPrompt} {
		want := scoreOf(base).QualityScore
		for _, padding := range paddings {
			for _, padded := range []string{base + ". " + padding, base + "\n\n" + padding, padding + "\n\n" + base, padding} {
				if got := scoreOf(padded).QualityScore; got > max(want, 0.05)+0.01 {
					t.Errorf("%.150q scores %v, and %v without the padding", padded, got, want)
				}
			}
		}
		for _, glue := range []string{". ", "\n"} {
			if got := scoreOf(strings.Repeat(base+glue, 50)).QualityScore; got > want {
				t.Errorf("%q repeated scores %v, and %v once", base, got, want)
			}
		}
	}
}

func TestBoilerplateCannotLiftAVaguePrompt(t *testing.T) {
	for _, text := range []string{
		vaguePrompt + ". It must be correct. It should return JSON. For example, tests should pass. Expected output is a table.",
		vaguePrompt + " lorem ipsum dolor sit amet consectetur adipiscing elit sed",
		"fix it must should exactly json markdown csv bullet points for example such as because background no more than output",
		"foo.py bar() expected actual error must test 3 should return when",
	} {
		if got := scoreOf(text); got.Route != schema.RouteElicit {
			t.Errorf("%q scores %v", text, got.QualityScore)
		}
	}
}

func TestOtherLanguagesScoreNearTheirEnglishTwins(t *testing.T) {
	for english, twins := range map[string][]string{
		specificPrompt: {
			"añade reintentos con espera creciente a download(); lanza tras 3 intentos",
			"Füge download() Wiederholungen mit Backoff hinzu; wirf nach 3 Versuchen einen Fehler",
			"добавь повторные попытки с задержкой в download(); выбрасывай исключение после 3 попыток",
			"给download()添加带退避的重试；3次后抛出异常",
			"download()にバックオフ付きのリトライを追加し、3回失敗したら例外を投げてください",
			"download()에 백오프 재시도를 추가하고 3번 실패하면 예외를 발생시켜 주세요",
			// The lexicon has neither Polish nor Turkish.
			"dodaj ponawianie z opóźnieniem do download(); zgłoś wyjątek po 3 próbach",
			"download() fonksiyonuna geri çekilmeli yeniden deneme ekle; 3 denemeden sonra hata fırlat",
		},
		"If the file is empty, load() in src/config.py crashes with KeyError; it should return the defaults. The test test_empty must pass.": {
			"Si el archivo está vacío, load() en src/config.py falla con KeyError; debería devolver los valores por defecto. La prueba test_empty debe pasar.",
			"Wenn die Datei leer ist, stürzt load() in src/config.py mit KeyError ab; es sollte die Standardwerte zurückgeben. Der Test test_empty muss bestehen.",
			"Если файл пустой, load() в src/config.py падает с KeyError; она должна возвращать значения по умолчанию. Тест test_empty должен проходить.",
			"如果文件为空，src/config.py中的load()会因KeyError崩溃；它应该返回默认值。测试test_empty必须通过。",
			"ファイルが空の場合、src/config.pyのload()がKeyErrorでクラッシュします。既定値を返すべきです。テストtest_emptyが通る必要があります。",
			"Si le fichier est vide, load() dans src/config.py plante avec KeyError ; elle devrait renvoyer les valeurs par défaut. Le test test_empty doit passer.",
		},
		"After 5 failed logins, lock the account for 15 minutes and return status 423.": {
			"Po 5 nieudanych próbach logowania zablokuj konto na 15 minut i zwróć kod 423.",
			"5 başarısız girişten sonra hesabı 15 dakika kilitle ve 423 kodunu döndür.",
		},
		"The login page shows a blank screen when the password is wrong; it should show a warning under the field": {
			"La página de acceso muestra una pantalla en blanco cuando la contraseña es incorrecta; debería mostrar un aviso bajo el campo",
			"Die Anmeldeseite zeigt einen weißen Bildschirm, wenn das Passwort falsch ist; sie sollte eine Warnung unter dem Feld zeigen",
			"Страница входа показывает белый экран, когда пароль неверный; она должна показывать предупреждение под полем",
			"密码错误时登录页面显示白屏；应该在输入框下方显示警告",
			"パスワードが間違っている場合、ログイン画面は白い画面を表示します。入力欄の下に警告を表示するべきです",
		},
	} {
		want := scoreOf(english).QualityScore
		for _, twin := range twins {
			if got := scoreOf(twin).QualityScore; got < want-0.08 || got > want+0.1 {
				t.Errorf("%q scores %v, and %v in English", twin, got, want)
			}
		}
	}
}

func TestAdviceSaysWhatThisPromptLacks(t *testing.T) {
	for text, want := range map[string]struct {
		advice, not string
		asks        []schema.QuestionType
	}{
		vaguePrompt:      {`"some"`, "fault", []schema.QuestionType{"scope", "constraints", "format", "examples", "edge_cases"}},
		"fix download()": {"error or wrong output of `download`", "Name the file", []schema.QuestionType{"format", "constraints", "examples", "edge_cases"}},
		specificPrompt:   {"test or command", "should do", []schema.QuestionType{"format", "edge_cases"}},
		bugReport:        {"", ".", []schema.QuestionType{}},

		"Write a poem about autumn": {"Give a length", "file", []schema.QuestionType{"scope", "format", "constraints", "audience", "examples"}},
	} {
		got := scoreOf(text)
		advice, asks := strings.Join(got.Suggestions, " "), []schema.QuestionType{}
		for _, question := range got.Questions {
			asks = append(asks, question.QuestionType)
		}
		if !strings.Contains(advice, want.advice) || strings.Contains(advice, want.not) || !slices.Equal(asks, want.asks) {
			t.Errorf("%q: %s %v", text, advice, asks)
		}
	}
}

func TestWhichPathsMustExist(t *testing.T) {
	for text, want := range map[string]string{
		"add retry to src/net.py":                                                        "src/net.py",
		"see `a/b.go:12`, (c.ts) and tests/t.py::test_x.":                                "a/b.go c.ts tests/t.py",
		"修复src/net.py中的错误":                                                               "src/net.py",
		"res.json() fails at src/api.ts(12,3) on input such as data.csv; see the README": "src/api.ts",
		"rename src/a.py to src/b.py":                                                    "src/a.py",
		"create a parser for dates in src/dates.py. Test src/dates.py too":               "",
		"add a new file docs/faq.md that covers src/net.py":                              "src/net.py",
		"save the totals to out/report.csv":                                              "",
		"Erstelle src/neu.py":                                                            "",
		"use Node.js and/or Next.js for src/*.ts, e.g. version 1.2":                      "",
		"see https://example.com/a/b.py":                                                 "",
		"Traceback (most recent call last):\n  File \"lib/x.py\", line 3":                "",
		"at run (node_modules/a/index.js:3:1)\n```\nopen(\"tmp.py\")\n```":               "",
	} {
		if got := strings.Join(read(text).mustExist(), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTaskTypes(t *testing.T) {
	for text, want := range map[string]string{
		vaguePrompt: Coding, specificPrompt: Coding, "fix the summary page": Coding, "extract a helper from parse_args()": Coding,
		"When I save, the editor crashes": Coding, "Write a poem about autumn": writing, "Summarize this article": summary,
		"Write a summary of the meeting": summary, "Extract all email addresses from the text": "data_extraction",
		"Translate this to French": "transformation", "Compare Postgres and MySQL": "analysis", "What is the capital of France?": answering,
		"hello there": general,
	} {
		if got := scoreOf(text).TaskType; got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestParts(t *testing.T) {
	got := Parts("Please read on.\n1. Add a cache to get(), then remove the old flag; it is unused\n- update the docs")
	if want := []string{"Add a cache to get()", "remove the old flag", "update the docs"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnyTextGetsABoundedScoreWhateverItsLineEndings(t *testing.T) {
	pieces := strings.Split("fix|should|at|least|a.py|f(|)|x_y|`|\"|'|```|<!--|-->|3|.|;|:|/|_|\n|\n| | | |\t|测试|を|「|。|если|’|\xff|\x00|>>> |://|-|v|İ", "|")
	dice := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := ""
		for range dice.IntN(90) {
			text += pieces[dice.IntN(len(pieces))]
		}
		got := scoreOf(text)
		values := Values(got.Dimensions)
		if all := append(values[:], got.QualityScore, got.Complexity); !(slices.Min(all) >= 0 && slices.Max(all) <= 1) {
			t.Fatalf("%q: %+v", text, got)
		}
		if crlf := scoreOf(strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(got, crlf) {
			t.Fatalf("%q: %+v, and with CRLF %+v", text, got, crlf)
		}
		Parts(text)
	}
}

func TestNumberedFillerAfterARequestBuysNothing(t *testing.T) {
	if got := scoreOf("fix the bug. Lorem ipsum 1 dolor sit amet, consectetur 2 adipiscing elit."); got.QualityScore > scoreOf("fix the bug").QualityScore {
		t.Errorf("got %v", got.QualityScore)
	}
}
