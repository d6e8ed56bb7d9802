package broker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"syscall"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

// maxLogBytes is the size at which the audit log is set aside, in place of the one before.
const maxLogBytes = 32 << 20

// entry is one line of the audit log. It has no field for a token, a query or content.
type entry struct {
	At   string `json:"at"`
	Tool string `json:"tool"`
	OK   bool   `json:"ok"`
	*schema.BrokerScope
	// Subject is the repository or task of a call that has no workspace.
	Subject      string `json:"subject,omitempty"`
	Path         string `json:"path,omitempty"`
	NewPath      string `json:"new_path,omitempty"`
	BeforeSHA256 string `json:"before_sha256,omitempty"`
	AfterSHA256  string `json:"after_sha256,omitempty"`
	Tree         string `json:"tree,omitempty"`
	Outcome      string `json:"outcome,omitempty"`
}

func (b *Broker) record(line entry, outcome error) {
	line.At, line.OK = store.Timestamp(time.Now()), outcome == nil
	if err := appendLine(stateFile(b.finder, "audit.jsonl"), line); err != nil {
		log.Printf("cannot write the broker's audit log: %v", err)
	}
}

func appendLine(path string, line entry) error {
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(path, path+".1") // another process may just have
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(line), file.Close())
}

// answer records a client's call, and returns what the client may know of its error.
func (b *Broker) answer(line entry, err error) error {
	b.record(line, err)
	if err == nil || isRefusal(err) || errors.Is(err, context.Canceled) {
		return err
	}
	log.Printf("%s: %q", line.Tool, err)
	if remedy := workspace.Remedy(err); remedy != "" {
		return fmt.Errorf("%s failed: %s", line.Tool, remedy)
	} else if cause, is := errors.AsType[syscall.Errno](err); is {
		return fmt.Errorf("%s failed: %w", line.Tool, cause)
	}
	return fmt.Errorf("%s failed; the user finds the cause in the broker's standard error", line.Tool)
}

// act runs and records one of the operator's changes.
func (b *Broker) act(ctx context.Context, command, subject string, change func(store.Records) error) error {
	err := b.catalog.Update(ctx, change)
	b.record(entry{Tool: command, Subject: fmt.Sprintf("%.64s", subject)}, err)
	return err
}
