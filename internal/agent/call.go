package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	maxParallelCalls = 8
	maxCallsPerStep  = 32
	maxResultTokens  = 25_000
)

type callKey struct{}

// CallKey returns the journal key of the running tool call. It is unique within
// the turn, and the same when the call is run again after a crash.
func CallKey(ctx context.Context) string {
	key, _ := ctx.Value(callKey{}).(string)
	return key
}

// callAll runs a reply's calls and returns their steps in order. Those that read beyond
// the thread run in parallel, and the rest one by one, since each may build on the last.
// A tool's failure is a step; only cancellation or the journal gives an error.
func (r *run) callAll(ctx context.Context, stepKey string, calls []Call) ([]Step, error) {
	steps := make([]Step, len(calls))
	var g errgroup.Group
	g.SetLimit(maxParallelCalls)
	var inOrder []func() error
	for i, call := range calls {
		if i >= maxCallsPerStep {
			steps[i] = r.step(call, Result{}, fmt.Errorf("not run: make at most %d calls at once", maxCallsPerStep))
			continue
		}
		if r.Admit != nil && !call.Broken {
			if err := r.Admit(ctx, call); err != nil {
				steps[i] = r.step(call, Result{}, err)
				continue
			}
		}
		take := func() (err error) {
			steps[i], err = r.callOnce(ctx, fmt.Sprintf("%s/%d", stepKey, i+1), call)
			return err
		}
		if tool, _ := r.tool(call.Name); tool.Effect == Reads {
			g.Go(take)
		} else {
			inOrder = append(inOrder, take)
		}
	}
	g.Go(func() error {
		for _, take := range inOrder {
			if err := take(); err != nil {
				return err
			}
		}
		return nil
	})
	return steps, g.Wait()
}

// callOnce runs a call, unless the journal has its step under key.
func (r *run) callOnce(ctx context.Context, key string, call Call) (Step, error) {
	return journaled(ctx, r.Agent, key, func() (Step, error) {
		if ctx.Err() != nil {
			return Step{}, context.Cause(ctx)
		}
		result, err := r.call(context.WithValue(ctx, callKey{}, key), call)
		if err != nil && ctx.Err() != nil {
			return Step{}, context.Cause(ctx) // not the tool's answer, so not one to replay
		}
		return r.step(call, result, err), nil
	})
}

// tool returns the run's tool of a name, or an error that lists those there are.
func (r *run) tool(name string) (Tool, error) {
	var names []string
	for _, t := range r.tools {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Tool{}, fmt.Errorf("there is no tool %q; your tools are: %s", name, strings.Join(names, ", "))
}

func (r *run) call(ctx context.Context, call Call) (_ Result, err error) {
	defer func() {
		// Nothing above this goroutine could recover, and one tool must not end every turn.
		if p := recover(); p != nil {
			slog.Error("tool panicked", "tool", call.Name, "panic", p, "stack", string(debug.Stack()))
			err = errors.New("the tool crashed")
		}
	}()
	tool, err := r.tool(call.Name)
	if err != nil {
		return Result{}, err
	}
	if call.Broken {
		return Result{}, errors.New("not run: the arguments were cut off or were not a JSON object; send the call again")
	}
	args := json.RawMessage(r.links.expand(string(call.Args))) // such as a file that cites them
	if tool.Propose != nil {
		proposal, err := tool.Propose(ctx, args)
		if err != nil {
			return Result{}, err
		}
		if proposal != nil {
			return Result{}, errors.New("not run: this call needs a person's approval, which cannot be asked for here")
		}
	}
	return tool.Run(ctx, args)
}

// step puts a tool's answer into the form that the model reads: never empty,
// which providers reject, and never more than a share of the window.
func (r *run) step(call Call, result Result, err error) Step {
	if err != nil {
		result.Text = strings.TrimSpace("Error: " + err.Error() + "\n" + result.Text)
	}
	if strings.TrimSpace(result.Text) == "" {
		result.Text = "(no output)"
	}
	result.Text = Clip(result.Text, min(r.Window()/4, maxResultTokens))
	return Step{Call: call, Result: result, Failed: err != nil}
}
