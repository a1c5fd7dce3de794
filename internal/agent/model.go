// Package agent runs the one tool loop that the brain, the experts and the
// co-author share. It knows nothing of Slack, or of any provider's API.
package agent

import (
	"context"
	"encoding/json"
	"errors"
)

// A Model's error wraps one of these when a different request may succeed.
var (
	// ErrOverflow means that the request does not fit the model's context window.
	ErrOverflow = errors.New("context window exceeded")
	// ErrNoVision means that the model refused the request's images.
	ErrNoVision = errors.New("images not accepted")
)

// A Model takes the conversation so far and produces the next message.
type Model interface {
	Next(ctx context.Context, req Request) (Reply, error)
}

// A Request is one call to a model.
type Request struct {
	Model    string // empty for the configured one
	System   string
	Messages []Message
	Tools    []Tool
	// NoCalls forbids calls of the tools. They are still sent, since some providers
	// refuse a conversation that holds calls of tools that are not.
	NoCalls bool
	// OnText, if set, gets the whole visible text so far each time it grows.
	// After a retry it starts over, so the text may also shrink.
	OnText func(text string)
	// OnWait, if set, is told when the request starts to wait for a provider that
	// is at its limit, and when it has stopped.
	OnWait func(waiting bool)
	// Background requests have nobody waiting for them. At a provider's limit they go last.
	Background bool
}

// A Reply is the model's message and what it cost.
type Reply struct {
	Message
	Usage Usage `json:"usage"`
	// Truncated means that the model ran into its output limit.
	Truncated bool `json:"truncated,omitempty"`
}

// Usage counts tokens.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

// A Role says who a message is from.
type Role string

// The roles. The system prompt is not a message.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// A Message is one entry of a conversation.
type Message struct {
	Role      Role   `json:"role"`
	Text      string `json:"text,omitempty"`
	Images    []File `json:"images,omitempty"`
	Calls     []Call `json:"calls,omitempty"`
	CallID    string `json:"call_id,omitempty"` // the call that a ToolResult answers
	Reasoning string `json:"reasoning,omitempty"`
	Links     Links  `json:"links,omitempty"` // those that Text names
	// Opaque is what the provider wants back unchanged with this message.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// A Call is the model's request to run a tool.
type Call struct {
	ID   string          `json:"id"`
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
	// Broken means that the arguments were cut off or were not a JSON object.
	// Args is then {}, and the call must not run.
	Broken bool `json:"broken,omitempty"`
}

// A File is an image for the model, or something a tool made for people.
type File struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"` // media type
	Data []byte `json:"data"`
	// Source, if set, says what this is a version of. People get only a run's last version.
	Source string `json:"source,omitempty"`
}
