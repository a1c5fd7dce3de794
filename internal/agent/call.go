package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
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

// callAll runs a reply's calls in parallel and returns their steps in order.
// A tool's failure is a step; only cancellation or the journal gives an error.
func (r *run) callAll(ctx context.Context, stepKey string, calls []Call) ([]Step, error) {
	steps := make([]Step, len(calls))
	var g errgroup.Group
	g.SetLimit(maxParallelCalls)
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
		key := fmt.Sprintf("%s/%d", stepKey, i+1)
		g.Go(func() (err error) {
			steps[i], err = journaled(ctx, r.Agent, key, func() (Step, error) {
				if ctx.Err() != nil {
					return Step{}, context.Cause(ctx)
				}
				result, err := r.call(context.WithValue(ctx, callKey{}, key), call)
				if err != nil && ctx.Err() != nil {
					return Step{}, context.Cause(ctx) // not the tool's answer, so not one to replay
				}
				return r.step(call, result, err), nil
			})
			return err
		})
	}
	return steps, g.Wait()
}

func (r *run) call(ctx context.Context, call Call) (_ Result, err error) {
	defer func() {
		// Nothing above this goroutine could recover, and one tool must not end every turn.
		if p := recover(); p != nil {
			slog.Error("tool panicked", "tool", call.Name, "panic", p, "stack", string(debug.Stack()))
			err = errors.New("the tool crashed")
		}
	}()
	i := slices.IndexFunc(r.tools, func(t Tool) bool { return t.Name == call.Name })
	if i < 0 {
		var names []string
		for _, t := range r.tools {
			names = append(names, t.Name)
		}
		return Result{}, fmt.Errorf("there is no tool %q; your tools are: %s", call.Name, strings.Join(names, ", "))
	}
	if call.Broken {
		return Result{}, errors.New("not run: the arguments were cut off or were not a JSON object; send the call again")
	}
	tool := r.tools[i]
	if tool.Propose != nil {
		proposal, err := tool.Propose(ctx, call.Args)
		if err != nil {
			return Result{}, err
		}
		if proposal != nil {
			return Result{}, errors.New("not run: this call needs a person's approval, which cannot be asked for here")
		}
	}
	return tool.Run(ctx, call.Args)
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
