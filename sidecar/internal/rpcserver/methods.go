package rpcserver

import (
	"context"
	"reflect"

	"go.lsp.dev/jsonrpc2"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/board"
	"loopllm/sidecar/internal/llm"
)

// What the sidecar sends.
const (
	projectChanged = "project/changed"
	personConfirm  = "person/confirm"
	modelComplete  = "model/complete"
)

// Signature names a method and its wire types. A notification has no result.
type Signature struct {
	Name   string `json:"method"`
	Params string `json:"params"`
	Result string `json:"result,omitempty"`
}

type method struct {
	Signature
	run func(context.Context, []byte) (any, error)
}

func (s *server) methods() []method {
	w := s.window
	return []method{
		request("initialize", w.Initialize),
		request("project/open", w.Open),
		request("project/close", func(_ context.Context, args schema.RootArgs) (schema.Done, error) {
			w.Close(args.Root)
			return schema.Done{}, nil
		}),
		notification("project/touch", w.Touch),
		request("loop/get", w.Loop),
		request("plan/get", w.Plan),
		request("plan/setbacks", w.Setbacks),
		request("plan/retry", asking(s, w.RetryNode)),
		request("plan/skip", asking(s, w.SkipNode)),
		request("verify/run", w.Verify),
		request("checks/approve", asking(s, w.Approve)),
		request("finding/accept", asking(s, w.Accept)),
		request("hooks/pause", asking(s, w.Pause)),
		request("file/base", w.BaseFile),
		request("audit/report", w.Audit),
		request("audit/export", w.Export),
		request("dashboard/get", w.Dashboard),
		request("episodes/search", w.Search),
		request("prompt/score", w.ScorePrompt),
		request("prompt/record", w.RecordPrompt),
		request("prompt/rate", w.RatePrompt),
		request("hosts/list", w.Hosts),
		request("hosts/install", w.Install),
		request("critic/choose", w.ChooseCritic),
	}
}

// Protocol lists every method, for the editor's generated types.
func Protocol() map[string][]Signature {
	tables := map[string][]Signature{
		"EditorRequests": {signature[schema.Question, schema.Answer](personConfirm), signature[schema.CompletionArgs, schema.Text](modelComplete)},
		"Notifications":  {notification(projectChanged, func(schema.Board) {}).Signature},
	}
	for _, each := range (&server{}).methods() {
		table := "Requests"
		if each.Result == "" {
			table = "Notifications"
		}
		tables[table] = append(tables[table], each.Signature)
	}
	return tables
}

func signature[In, Out any](name string) Signature {
	return Signature{name, reflect.TypeFor[In]().Name(), reflect.TypeFor[Out]().Name()}
}

func request[In, Out any](name string, run func(context.Context, In) (Out, error)) method {
	return method{signature[In, Out](name), func(ctx context.Context, raw []byte) (any, error) {
		var args In
		if len(raw) > 0 {
			if err := (codec{}).Unmarshal(raw, &args); err != nil {
				return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "the params of "+name+" do not fit: "+err.Error())
			}
		}
		return run(ctx, args)
	}}
}

// notification is handled in order, so it must be quick.
func notification[In any](name string, run func(In)) method {
	defined := request(name, func(_ context.Context, args In) (schema.Done, error) {
		run(args)
		return schema.Done{}, nil
	})
	defined.Result = ""
	return defined
}

// asking gives an act the person at the editor.
func asking[In, Out any](s *server, act func(context.Context, In, board.Person) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, args In) (Out, error) {
		return act(ctx, args, func(ctx context.Context, question schema.Question) (bool, error) {
			answer, err := call[schema.Answer](ctx, s, personConfirm, question)
			return answer.Yes, err
		})
	}
}

func (s *server) complete(ctx context.Context, model string, prompt llm.Prompt) (string, error) {
	reply, err := call[schema.Text](ctx, s, modelComplete, schema.CompletionArgs{Model: model, System: prompt.System, User: prompt.User})
	return reply.Text, err
}
