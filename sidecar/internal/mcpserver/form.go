package mcpserver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/prompt"
)

const (
	// formRequest and a session's id name a form, so that any server can take its answers.
	formRequest = "questions-"
	formTimeout = 10 * time.Minute
)

// formNeeded makes the call answer with a request to show a form. The client then calls again with its answers.
type formNeeded struct {
	id     string
	params *mcp.ElicitParams
}

func (formNeeded) Error() string { return "the user's answers are needed" }

func formKey(text string) string {
	return fmt.Sprintf("%s%x", formRequest, sha256.Sum256([]byte(text)))
}

// showForm puts a session's questions to the user by MCP elicitation. It has no
// answers if the host has no forms, or the user declines or cancels.
func (c *call) showForm(ctx context.Context, text string, session prompt.Session) (map[schema.QuestionType]string, error) {
	capabilities := c.request.ClientCapabilities()
	// A client that names neither mode has forms.
	if capabilities == nil || capabilities.Elicitation == nil || capabilities.Elicitation.Form == nil && capabilities.Elicitation.URL != nil {
		return nil, nil
	}
	if c.request.ProtocolVersion() < statelessRevision {
		ctx, cancel := context.WithTimeout(ctx, formTimeout)
		defer cancel()
		filled, _ := c.request.Session.Elicit(ctx, form(session.Pending)) // the agent can still ask
		return answersIn(filled), nil
	}
	// A client that refuses fails the whole call. Asking again would trap the agent.
	if _, askedBefore := c.awaited.LoadAndDelete(formKey(text)); askedBefore {
		return nil, nil
	}
	c.awaited.Store(formKey(text), true)
	return nil, formNeeded{id: formRequest + session.SessionID, params: form(session.Pending)}
}

// returnedForm gives the session whose form this call brings back, or "".
func (c *call) returnedForm(text string) (sessionID string, answers map[schema.QuestionType]string) {
	for id, response := range c.request.Params.InputResponses {
		if sessionID, isForm := strings.CutPrefix(id, formRequest); isForm {
			c.awaited.Delete(formKey(text))
			filled, _ := response.(*mcp.ElicitResult)
			return sessionID, answersIn(filled)
		}
	}
	return "", nil
}

func form(questions []schema.OpenQuestion) *mcp.ElicitParams {
	fields := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, each := range questions {
		field := &jsonschema.Schema{Type: "string", Title: each.Question}
		// Not an enum, which would refuse any other answer.
		if len(each.Options) > 0 {
			field.Description = "For example: " + strings.Join(each.Options, "; ")
		}
		fields.Properties[string(each.QuestionType)] = field
		fields.PropertyOrder = append(fields.PropertyOrder, string(each.QuestionType))
	}
	return &mcp.ElicitParams{Mode: "form", Message: "The request leaves some things open. Answer what you can.", RequestedSchema: fields}
}

func answersIn(filled *mcp.ElicitResult) map[schema.QuestionType]string {
	if filled == nil || filled.Action != "accept" {
		return nil
	}
	answers := map[schema.QuestionType]string{}
	for name, value := range filled.Content {
		if text, _ := value.(string); strings.TrimSpace(text) != "" {
			answers[schema.QuestionType(name)] = text
		}
	}
	return answers
}
