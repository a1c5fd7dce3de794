package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// DefaultContextTokens is the window that a model is taken to have unless it is set.
const DefaultContextTokens = 128_000

const defaultMaxSteps = 16

// An Agent is a model with a prompt and tools. Its fields must not change while it runs.
type Agent struct {
	Name      string // prefixes journal keys, so it must be unique within a turn
	Model     Model
	ModelName string // empty for the configured one
	System    string
	Tools     []Tool

	MaxSteps      int // model replies in one run; the last must be the answer
	ContextTokens int

	// OnText, if set, gets the text of the reply being written. Each step starts over.
	OnText func(text string)
	// OnWait, if set, is told when a request starts to wait for a provider that is
	// at its limit, and when it has stopped.
	OnWait func(waiting bool)
	// Background says that nobody is waiting for the run: see Request.
	Background bool
	// Incoming, if set, is asked before each model call for what people have added
	// since the run began. It leaves out the first heard of those messages, which
	// the conversation has already, and so needs no state. What it returns is
	// journaled with the model's reply, and it is not asked for a replayed step.
	Incoming func(ctx context.Context, heard int) ([]Message, error)
	// MoreTools, if set, is asked after messages have come in, which may bring work
	// for a tool that the run lacks. It may repeat tools that the run has.
	MoreTools func() []Tool
	// Journal, if set, returns what fn returned when it last succeeded under key,
	// and otherwise runs it. Every model reply and tool result goes through it, so
	// a run that is repeated after a crash carries on where it stopped. Parallel
	// calls use it concurrently.
	Journal func(ctx context.Context, key string, fn func() (json.RawMessage, error)) (json.RawMessage, error)
	// Admit, if set, sees each well-formed call of a batch in order, also a replayed
	// one, so it may keep state. Its error is the result of a call that must not run.
	Admit func(ctx context.Context, call Call) error
	// AfterTools, if set, runs after each batch of calls, also a replayed one. It
	// may add messages to the conversation or end the run.
	AfterTools func(ctx context.Context) (more []Message, stop bool, err error)
}

// An Outcome is what a run produced.
type Outcome struct {
	Text      string // the answer; empty only if a tool or AfterTools ended the run
	Aside     string // in that case, what the last reply said besides its calls
	Reasoning string // of all replies
	Steps     []Step
	Links     Links // all that the model was given
	Heard     int   // how many messages of Incoming the model has replied to
}

// Files returns those that the run's tools made, in order.
func (o Outcome) Files() (files []File) {
	for _, step := range o.Steps {
		for _, f := range step.Result.Files {
			isOlderVersion := func(old File) bool { return f.Source != "" && old.Source == f.Source }
			files = append(slices.DeleteFunc(files, isOlderVersion), f)
		}
	}
	return files
}

// A Step is one tool call and what came of it.
type Step struct {
	Call   Call   `json:"call"`
	Result Result `json:"result"`
	Failed bool   `json:"failed,omitempty"`
}

// A run is the state of one call of Run.
type run struct {
	*Agent
	tools    []Tool // sorted by name, to keep the prompt's prefix the same from call to call
	messages []Message
	request  int  // index of the message being answered; those before it may be dropped
	budget   int  // tokens for messages
	noVision bool // the model has refused images
	links    Links
}

// Run continues the conversation until the model answers without calling a
// tool. With an error it still returns the steps that were taken.
func (a *Agent) Run(ctx context.Context, messages []Message) (Outcome, error) {
	r := a.start(messages)
	out := Outcome{Links: r.links}
	for step := 1; ; step++ {
		key := fmt.Sprintf("%s/%d", a.Name, step)
		last := step >= cmp.Or(a.MaxSteps, defaultMaxSteps)
		reply, err := journaled(ctx, a, key, func() (round, error) { return r.round(ctx, out.Heard, last) })
		if err != nil {
			return out, err
		}
		out.Heard += len(reply.Incoming)
		r.add(reply.Incoming...)
		out.Reasoning = strings.TrimSpace(out.Reasoning + "\n\n" + reply.Reasoning)
		if len(reply.Calls) == 0 {
			out.Text = r.links.expand(reply.Text)
			return out, nil
		}

		steps, err := r.callAll(ctx, key, reply.Calls)
		if err != nil {
			return out, err
		}
		out.Steps = append(out.Steps, steps...)
		r.record(reply.Message, steps)

		more, stop, err := r.afterTools(ctx)
		if stop || err != nil {
			return out, err
		}
		if len(more) == 0 && endsRun(steps) {
			out.Aside = r.links.expand(reply.Text)
			return out, nil
		}
		r.add(more...)
	}
}

func (r *run) add(messages ...Message) {
	r.messages = append(r.messages, messages...)
	for _, m := range messages {
		maps.Copy(r.links, m.Links)
	}
}

// record adds a reply and the results of its calls to the conversation.
func (r *run) record(reply Message, steps []Step) {
	r.add(reply)
	for _, s := range steps {
		result := s.Result
		r.add(Message{Role: ToolResult, CallID: s.Call.ID, Text: result.Text, Images: result.Images, Links: result.Links})
	}
}

func (r *run) afterTools(ctx context.Context) (more []Message, stop bool, _ error) {
	if r.AfterTools == nil {
		return nil, false, nil
	}
	return r.AfterTools(ctx)
}

// endsRun reports whether a tool has taken the request over, with no failure for the model to hear of.
func endsRun(steps []Step) bool {
	failed := slices.ContainsFunc(steps, func(s Step) bool { return s.Failed })
	return !failed && slices.ContainsFunc(steps, func(s Step) bool { return s.Result.Ends })
}

// A round is the journal's entry for one model call: the reply, and the
// messages that joined the conversation just before it.
type round struct {
	Reply
	Incoming []Message `json:"incoming,omitempty"`
}

func (r *run) round(ctx context.Context, heard int, last bool) (next round, err error) {
	if r.Incoming != nil {
		if next.Incoming, err = r.Incoming(ctx, heard); err != nil {
			return round{}, err
		}
	}
	if len(next.Incoming) > 0 && r.MoreTools != nil {
		before := toolTokens(r.tools)
		r.tools = distinct(slices.Concat(r.tools, r.MoreTools()))
		r.budget -= toolTokens(r.tools) - before
	}
	next.Reply, err = r.reply(ctx, next.Incoming, last)
	return next, err
}

// distinct returns the first tool of each name, sorted by name.
func distinct(tools []Tool) []Tool {
	tools = slices.Clone(tools)
	slices.SortStableFunc(tools, func(a, b Tool) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(tools, func(a, b Tool) bool { return a.Name == b.Name })
}

func (a *Agent) start(messages []Message) *run {
	tools := distinct(a.Tools)

	// An eighth of the window is left for the reply.
	window := a.Window()
	budget := window - window/8 - Tokens(a.System) - toolTokens(tools)
	return &run{
		Agent: a, tools: tools, messages: slices.Clip(messages), links: Links{},
		request: len(messages) - 1, budget: max(budget, window/4),
	}
}

// Window returns the size of the model's context in tokens.
func (a *Agent) Window() int { return cmp.Or(a.ContextTokens, DefaultContextTokens) }

// journaled runs fn through the agent's journal, if it has one.
func journaled[T any](ctx context.Context, a *Agent, key string, fn func() (T, error)) (v T, _ error) {
	if a.Journal == nil {
		return fn()
	}
	fresh := false
	data, err := a.Journal(ctx, key, func() (_ json.RawMessage, err error) {
		if v, err = fn(); err != nil {
			return nil, err
		}
		fresh = true
		return json.Marshal(v)
	})
	if err == nil && !fresh {
		err = json.Unmarshal(data, &v)
	}
	return v, err
}
