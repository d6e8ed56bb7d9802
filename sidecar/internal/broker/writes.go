package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/broker/confine"
	"loopllm/sidecar/internal/broker/policy"
	"loopllm/sidecar/internal/project"
	"loopllm/sidecar/internal/store"
)

// change is a write that has been checked against the files as they are.
type change struct {
	result schema.BrokerChanged
	// apply takes a name for a temporary file.
	apply func(temporary string) error
}

// write makes a change once, however often it is asked for and wherever the process dies. The intent,
// with the hashes before and after, is committed first. So a retry can tell from the files what is left to do.
func (s *session) write(ctx context.Context, requestID string, arguments []string, plan func() (change, error)) (schema.BrokerChanged, error) {
	s.note(arguments[0])
	if err := cmp.Or(checkID("request_id", requestID, maxRequestIDBytes), needUnmoved(ctx, s.ws.Repo, s.task)); err != nil {
		return schema.BrokerChanged{}, err
	}
	request := store.Write{Workspace: s.lease.ID, ID: requestID, Arguments: hashOf(fmt.Appendf(nil, "%s%q", s.line.Tool, arguments))}
	var isRetry bool
	if err := s.exclusively(ctx, func(records store.Records) (err error) {
		isRetry, err = intend(ctx, records, &request, plan)
		return err
	}); err != nil {
		return schema.BrokerChanged{}, err
	}
	s.line.NewPath, s.line.BeforeSHA256, s.line.AfterSHA256 = request.Result.NewPath, request.Result.BeforeSHA256, request.Result.AfterSHA256
	if request.State == store.WriteIntended {
		intent := *s.line
		intent.Outcome = string(store.WriteIntended)
		s.broker.record(intent, nil) // so that a crash leaves no change out of the log
	}
	s.broker.reached("intended")
	if err := s.exclusively(ctx, func(records store.Records) error {
		// A retry may have come between.
		current, err := records.Write(ctx, request.Workspace, request.ID)
		if err != nil {
			return err
		}
		if request = *current; request.State == store.WriteFailed {
			return nil
		}
		if err := s.settle(&request, isRetry, plan); err != nil {
			return err
		}
		s.broker.reached("written")
		return records.SaveWrite(ctx, request)
	}); err != nil {
		return schema.BrokerChanged{}, err
	}
	s.broker.reached("settled")
	if request.State == store.WriteFailed {
		return schema.BrokerChanged{}, refusal(request.Problem)
	}
	request.Result.Scope = s.scope
	return request.Result, nil
}

func intend(ctx context.Context, records store.Records, request *store.Write, plan func() (change, error)) (isRetry bool, err error) {
	switch earlier, err := records.Write(ctx, request.Workspace, request.ID); {
	case err != nil:
		return false, err
	case earlier != nil && earlier.Arguments != request.Arguments:
		return true, refusal("this request_id was used with other arguments; use a new one")
	case earlier != nil && earlier.State == store.WriteFailed:
		return true, refuse("this request failed before, so it needs a new request_id: %s", earlier.Problem)
	case earlier != nil:
		*request = *earlier
		return true, nil
	}
	planned, err := plan()
	if request.State, request.Result = store.WriteIntended, planned.result; err != nil {
		if err := fail(request, err); err != nil {
			return false, err
		}
	}
	return false, records.SaveWrite(ctx, *request)
}

// fail ends a request with a refusal. Any other error it returns, which leaves the request open to a retry.
func fail(request *store.Write, cause error) error {
	if !isRefusal(cause) {
		return cause
	}
	request.State, request.Problem, request.Result = store.WriteFailed, cause.Error(), schema.BrokerChanged{}
	return nil
}

func (s *session) settle(request *store.Write, isRetry bool, plan func() (change, error)) error {
	wanted := request.Result
	s.dir.Discard(wanted.Path, temporaryName(*request))
	before, after := map[string]string{wanted.Path: wanted.BeforeSHA256}, map[string]string{wanted.Path: wanted.AfterSHA256}
	if wanted.NewPath != "" {
		before[wanted.NewPath], after[wanted.Path], after[wanted.NewPath] = "", "", wanted.AfterSHA256
	}
	switch done := request.State == store.WriteDone; {
	case (isRetry || done) && s.filesHave(after):
		request.State, request.Result.AlreadyApplied = store.WriteDone, true
		return nil
	case done:
		return refusal("this request was applied, and the file has changed since; read it again")
	case isRetry && !s.filesHave(before):
		return fail(request, refusal("it is uncertain whether this request was applied, since the file is neither as before nor as after; read it again"))
	}
	planned, err := plan()
	if err == nil {
		err = planned.apply(temporaryName(*request))
	}
	if errors.Is(err, confine.ErrChanged) {
		err = refuse("%v; read it again", err)
	}
	if err != nil {
		return fail(request, err)
	}
	request.State = store.WriteDone
	return nil
}

// filesHave takes the hash of each path, or "" for one where nothing must be.
func (s *session) filesHave(hashes map[string]string) bool {
	for name, hash := range hashes {
		content, _, err := s.dir.Read(name, s.rules.Limits.EditFileBytes)
		if hash == "" && !errors.Is(err, confine.ErrAbsent) || hash != "" && (err != nil || hashOf(content) != hash) {
			return false
		}
	}
	return true
}

func temporaryName(request store.Write) string {
	return policy.TemporaryName(project.Key(request.Workspace + request.ID))
}

// abandonWrites removes the temporary files of the writes that a crash cut short.
func abandonWrites(ctx context.Context, records store.Records, root, taskID string) error {
	unsettled, err := records.UnsettledWrites(ctx, taskID)
	for _, request := range unsettled {
		if dir, gone := confine.Open(root); gone == nil {
			dir.Discard(request.Result.Path, temporaryName(request))
			dir.Close()
		}
		err = cmp.Or(err, fail(&request, refusal("its workspace ended first")), records.SaveWrite(ctx, request))
	}
	return err
}
