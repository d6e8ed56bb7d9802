package broker

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/echo"
	"loopllm/sidecar/internal/secret"
	"loopllm/sidecar/internal/syntax"
)

const withheldMark = "[withheld by the policy]"

// withholdFindings takes out of a verdict what PromptLoop itself says of denied files.
func (s *session) withholdFindings(ctx context.Context, verdict *schema.Verdict, approved []string) error {
	const message = "It is about a file that this workspace may not see."
	set, err := s.changes(ctx, s.files, verdict.Base, verdict.Tree)
	denied := slices.DeleteFunc(set.withheld, s.rules.MayRead)
	namesDenied := func(text string) bool {
		return slices.ContainsFunc(denied, func(name string) bool { return strings.Contains(text, name) })
	}
	verdict.Root, verdict.Notes, verdict.Findings, verdict.NotChecked = "", nil, slices.Clone(verdict.Findings), slices.Clone(verdict.NotChecked)
	for i, each := range verdict.Findings {
		if each.Path != "" && !s.rules.MayRead(each.Path) || each.Path == "" && namesDenied(each.Message+each.Fix) {
			verdict.Summary = strings.ReplaceAll(verdict.Summary, each.Message, message)
			verdict.Findings[i] = schema.Finding{ID: each.ID, Rule: each.Rule, Severity: each.Severity, Message: message, Fix: "Tell the user.", Accepted: each.Accepted}
		}
	}
	if verdict.Status != schema.Verified && namesDenied(verdict.Summary) {
		verdict.Summary = "The cause lies in a file that this workspace may not see. Tell the user."
	}
	for i, each := range verdict.NotChecked {
		// The check of a new project is named after its folder.
		if len(denied) > 0 && !slices.Contains(approved, each.Name) {
			verdict.NotChecked[i] = schema.NotChecked{Name: "withheld", Reason: "it may be about a file that this workspace may not see"}
		}
	}
	if verdict.Critic != nil {
		verdict.Critic = new(*verdict.Critic)
		verdict.Critic.LeftOut = nil
	}
	return err
}

// withholdOutput takes out of what the checks and the critic said the checkout's place, secrets, and each
// line that repeats a denied file. That stops a traceback or a dump of settings, and not code that means to tell.
func (s *session) withholdOutput(ctx context.Context, tested *schema.BrokerTested) error {
	texts := s.foreignTexts(tested)
	var all strings.Builder
	for _, text := range texts {
		all.WriteString(*text + "\n")
	}
	echoes, err := s.echoesIn(ctx, all.String(), tested.Tree)
	// The client is told the checks' names and commands, although .loopllm.yml is denied by default.
	echoes = unknown(echoes, tested.Command+"\n"+strings.Join(tested.TestFiles, "\n"))
	if errors.Is(err, echo.ErrTooMuch) {
		echoes, err = []string{""}, nil // every line holds it
		tested.Guidance += " The output is withheld, since the denied files are too large to be compared with it. Tell the user."
	}
	for _, text := range texts {
		if *text != "" {
			*text = secret.Redact(strings.ReplaceAll(echo.Strike(*text, echoes, withheldMark), s.ws.Root, "."))
		}
	}
	return err
}

func (s *session) liesInDenied(failure schema.Failure) bool {
	return filepath.IsLocal(failure.File) && !s.rules.MayRead(path.Clean(failure.File))
}

// foreignTexts are the parts of a result that can quote a file. A failure that lies in a denied file loses them all.
func (s *session) foreignTexts(tested *schema.BrokerTested) []*string {
	texts := []*string{&tested.Summary, &tested.Stdout, &tested.Stderr}
	for i := range tested.Checks {
		result := &tested.Checks[i]
		texts, result.Failures = append(texts, &result.Reason), slices.Clone(result.Failures)
		for j := range result.Failures {
			failure := &result.Failures[j]
			if s.liesInDenied(*failure) {
				*failure = schema.Failure{Name: "withheld", Message: withheldMark, Origin: failure.Origin}
			}
			texts = append(texts, &failure.Name, &failure.Suite, &failure.File, &failure.Message)
		}
	}
	for i := range tested.Findings {
		texts = append(texts, &tested.Findings[i].Message)
	}
	if critic := tested.Critic; critic != nil {
		texts, critic.Deficiencies = append(texts, &critic.Feedback), slices.Clone(critic.Deficiencies)
		for i := range critic.Deficiencies {
			texts = append(texts, &critic.Deficiencies[i])
		}
	}
	return texts
}

// echoesIn lists what a text has of the denied files, their paths included, and no readable file has too.
func (s *session) echoesIn(ctx context.Context, text, tree string) ([]string, error) {
	denied, err := s.deniedFiles(ctx)
	finder := echo.In(text)
	for i := 0; i < len(denied) && err == nil; i++ {
		err = seekFile(finder, s.ws.Root, denied[i])
	}
	echoes := finder.Echoes()
	if err == nil && len(echoes) > 0 && tree != "" {
		var holders []string
		holders, err = s.objects.Containing(ctx, tree, echoes)
		for i := 0; i < len(holders) && len(echoes) > 0; i++ {
			content, _, _ := s.listed(holders[i]) // a denied one has none
			echoes = unknown(echoes, string(content))
		}
	}
	return echoes, err
}

func unknown(echoes []string, known string) []string {
	return slices.DeleteFunc(echoes, func(piece string) bool { return strings.Contains(known, piece) })
}

// seekFile follows links, as a check would.
func seekFile(finder *echo.Finder, root, name string) error {
	finder.Seek([]byte(name))
	full := filepath.Join(root, name)
	// A list of names to ignore holds the folders that every stack trace names.
	if info, _ := os.Stat(full); info == nil || !info.Mode().IsRegular() || strings.HasSuffix(path.Ext(name), "ignore") {
		return nil
	}
	file, _ := os.Open(full) // what we cannot open, no check could
	if file == nil {
		return nil
	}
	defer file.Close()
	return finder.SeekFile(file)
}

// deniedFiles includes those that git ignores, but for what tools keep there.
func (s *session) deniedFiles(ctx context.Context) ([]string, error) {
	names, err := s.ws.Repo.Files(ctx)
	if err != nil {
		return nil, err
	}
	ignored, err := s.ws.Repo.Ignored(ctx)
	for _, entry := range ignored {
		if !strings.HasSuffix(entry, "/") && !belongsToATool(entry) {
			names = append(names, entry)
		} else if !belongsToATool(entry) {
			_ = fs.WalkDir(os.DirFS(s.ws.Root), path.Clean(entry), func(name string, found fs.DirEntry, _ error) error {
				if found != nil && found.IsDir() && belongsToATool(name+"/") {
					return fs.SkipDir
				}
				names = append(names, name)
				return nil
			})
		}
	}
	return slices.DeleteFunc(names, s.rules.MayRead), err
}

// belongsToATool accepts what lies among dependencies, or among caches and reports, which repeat a check's own output.
func belongsToATool(name string) bool {
	return syntax.IsVendored(name) || strings.Contains(path.Dir(name), "cache") ||
		syntax.InFolder(name, "build", "dist", "target", "out", "obj", "coverage", "reports", "test-results", "TestResults", "venv", ".tox", ".nox", ".gradle", ".next", ".nyc_output")
}
