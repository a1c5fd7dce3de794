package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/weft/weft/internal/i18n"
)

// A Tool is something a model may call.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
	Effect      Effect
	// Run does the work. Its error goes back to the model as the result, so it
	// should say what to do differently.
	Run func(ctx context.Context, args json.RawMessage) (Result, error)
	// Propose is set on a tool that may change something. It returns what a
	// person must approve before Run, or nil if this call only reads.
	Propose func(ctx context.Context, args json.RawMessage) (*Proposal, error)
}

// An Effect is the most that a call of a tool can do. It decides which agents get the tool.
type Effect int

// The effects. A tool that declares none is taken to change something.
const (
	Changes  Effect = iota // it changes something, or is not known to only read
	RunsCode               // it runs the model's code, confined
	Reads                  // it reads beyond the thread
	InThread               // it reads the thread's files or a skill, or adds to the reply
)

// A Result is what a tool found.
type Result struct {
	Text     string `json:"text"`               // for the model
	Images   []File `json:"images,omitempty"`   // for the model to look at: PNG, JPEG, GIF or WebP
	Files    []File `json:"files,omitempty"`    // for the people in the thread
	Evidence string `json:"evidence,omitempty"` // the queries and time windows behind Text
	Links    Links  `json:"links,omitempty"`    // those that Text names
	// Ends means that the tool has taken the request over, so the model is not
	// called again, unless to hear that a call beside it failed.
	Ends bool `json:"ends,omitempty"`
	// Pending means that the call has not run, and awaits a person's approval.
	Pending bool `json:"pending,omitempty"`
	// Unsure, beside an error, means that the call was cut short and may have taken effect.
	Unsure bool `json:"unsure,omitempty"`
}

// A Proposal describes a call that needs a person's yes.
type Proposal struct {
	Summary   string   `json:"summary"`             // exactly what would happen, as plain text
	Approvers []string `json:"approvers,omitempty"` // people or user groups; admins if empty

	// Action, if set, names what carries the proposal out in place of the tool's
	// Run, given Data. Summary is then Markdown.
	Action string          `json:"action,omitempty"`
	Data   json.RawMessage `json:"data,omitempty"`
	Button i18n.Phrase     `json:"button,omitzero"` // if not Approve
}

// NewProposer is NewTool for a tool whose every call is a proposal with an Action.
func NewProposer[In any](name, description string, propose func(context.Context, In) (*Proposal, error)) Tool {
	schema := schemaOf[In]().text
	return Tool{Name: name, Description: description, Schema: schema, Effect: Changes, Propose: Typed(propose)}
}

// NewTool makes a tool of a typed function. The schema comes from In's json and
// jsonschema tags; a field is required unless it is omitempty. Building a tool
// is cheap, so one may be made for each turn.
func NewTool[In any](
	name string, effect Effect, description string, run func(context.Context, In) (Result, error),
) Tool {
	return Tool{Name: name, Description: description, Schema: schemaOf[In]().text, Effect: effect, Run: Typed(run)}
}

// Typed adapts a typed function to Run or Propose, validating its arguments.
func Typed[In, Out any](f func(context.Context, In) (Out, error)) func(context.Context, json.RawMessage) (Out, error) {
	return func(ctx context.Context, args json.RawMessage) (none Out, _ error) {
		var loose map[string]any
		var in In
		err := json.Unmarshal(args, &loose)
		if err == nil {
			// Models often write null for an argument that they mean to leave out.
			maps.DeleteFunc(loose, func(_ string, v any) bool { return v == nil })
			err = schemaOf[In]().resolved.Validate(loose)
		}
		if err == nil {
			err = json.Unmarshal(args, &in)
		}
		if err != nil {
			return none, fmt.Errorf("invalid arguments: %w", err)
		}
		return f(ctx, in)
	}
}

type schema struct {
	text     json.RawMessage
	resolved *jsonschema.Resolved
}

var schemas sync.Map // reflect.Type to schema

// schemaOf panics on a type that has no schema, which is a programming mistake.
func schemaOf[In any]() schema {
	if s, ok := schemas.Load(reflect.TypeFor[In]()); ok {
		return s.(schema)
	}
	derived := must(jsonschema.For[In](nil))
	s := schema{must(json.Marshal(portable(derived.CloneSchemas()))), must(derived.Resolve(nil))}
	schemas.Store(reflect.TypeFor[In](), s)
	return s
}

// portable strips a derived schema of the keywords that some providers reject.
// Arguments are still validated against the full one.
func portable(s *jsonschema.Schema) *jsonschema.Schema {
	if n := len(s.Types); n > 0 { // "null" and the type proper
		s.Type, s.Types = s.Types[n-1], nil
	}
	if s.Properties != nil {
		s.AdditionalProperties = nil
	}
	for _, property := range s.Properties {
		portable(property)
	}
	if s.Items != nil {
		portable(s.Items)
	}
	return s
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
