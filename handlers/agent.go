package handlers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/words"
)

// Agent returns an agent whose steps are journaled in the turn and whose cost is
// charged to it. The name must be unique within the turn, and the same on every attempt.
func (m *Mux) Agent(t *bot.Turn, name string) agent.Agent {
	return agent.Agent{Name: name, Model: m.ModelFor(t), ContextTokens: m.ContextTokens, Journal: t.Step}
}

// ModelFor returns the model, with what it costs charged to the turn.
func (m *Mux) ModelFor(t *bot.Turn) agent.Model {
	var model agent.Model = counted{m}
	for _, meter := range m.Meters {
		model = meter(t, model)
	}
	return model
}

// counted is the model as the metrics see it.
type counted struct{ *Mux }

func (c counted) Next(ctx context.Context, req agent.Request) (agent.Reply, error) {
	reply, err := c.Model.Next(ctx, req)
	c.Metrics.Tokens.WithLabelValues("input").Add(float64(reply.Usage.Input))
	c.Metrics.Tokens.WithLabelValues("output").Add(float64(reply.Usage.Output))
	if err != nil && ctx.Err() == nil {
		c.Metrics.ModelErrors.Inc()
	}
	return reply, err
}

// ToolsFor returns what the features offer the brain in a turn.
func (m *Mux) ToolsFor(t *bot.Turn) (tools []agent.Tool) {
	for _, offer := range m.Tools {
		tools = append(tools, offer(t)...)
	}
	return tools
}

// AskedNote is what a tool tells the model after Confirm.
const AskedNote = "Not run yet. The exact request is now shown in the thread with buttons, and runs once someone entitled approves it. " +
	"Do not call it again or wait for it: say in one sentence that it awaits approval."

// A heldCall is a tool call that awaits approval.
type heldCall struct {
	Scope string          `json:"scope"`
	Tool  string          `json:"tool"`
	Args  json.RawMessage `json:"args"`
}

// Guard returns the tool with each call that needs approval turned into a
// request of the given kind; see RunTool. scope says whose tool it is.
func (m *Mux) Guard(t *bot.Turn, kind, scope string, tool agent.Tool) agent.Tool {
	propose, run := tool.Propose, tool.Run
	if propose == nil {
		return tool
	}
	tool.Propose = nil
	tool.Run = func(ctx context.Context, args json.RawMessage) (agent.Result, error) {
		proposal, err := propose(ctx, args)
		if err != nil {
			return agent.Result{}, err
		}
		if proposal == nil {
			return run(ctx, args)
		}
		data, err := json.Marshal(heldCall{scope, tool.Name, args})
		if err == nil {
			err = m.Confirm(ctx, t, agent.CallKey(ctx), Request{Kind: kind, Summary: bot.Code(proposal.Summary), Data: data, Approvers: proposal.Approvers})
		}
		if err != nil {
			return agent.Result{}, err
		}
		return agent.Result{Text: AskedNote}, nil
	}
	return tool
}

// RunTool is the Action for calls that Guard has held. tools returns the
// unguarded tools of a scope, as they are now.
func RunTool(tools func(ctx context.Context, t *bot.Turn, scope string) ([]agent.Tool, error)) Action {
	return Action{Resume: true, Run: func(ctx context.Context, t *bot.Turn, c Confirmation) (string, error) {
		var call heldCall
		if err := json.Unmarshal(c.Data, &call); err != nil {
			return "", err
		}
		offered, err := tools(ctx, t, call.Scope)
		if err != nil {
			return "", err
		}
		i := slices.IndexFunc(offered, func(tool agent.Tool) bool { return tool.Name == call.Tool })
		if i < 0 {
			return "", words.ConfirmChanged.Err()
		}
		// The operator may have redefined the tool since, and what runs must be what was shown.
		if propose := offered[i].Propose; propose != nil {
			if now, err := propose(ctx, call.Args); err != nil || now != nil && bot.Code(now.Summary) != c.Summary {
				return "", words.ConfirmChanged.Err()
			}
		}
		result, err := offered[i].Run(ctx, call.Args)
		for n, f := range result.Files {
			err = errors.Join(err, t.Upload(ctx, "approved/"+strconv.Itoa(n), f.Name, f.Data))
		}
		if err != nil {
			return "", fmt.Errorf("%w\n%s", err, agent.Clip(result.Text, maxResultTokens))
		}
		return agent.Clip(cmp.Or(result.Text, "(no output)"), maxResultTokens), nil
	}}
}

// maxResultTokens bounds an approved call's result, which stays in the thread's history.
const maxResultTokens = 4000
