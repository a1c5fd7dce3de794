package selfcheck

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/tools"
)

const statusTool = "weft_status"

type statusInput struct {
	Topic string `json:"topic" jsonschema:"settings, experts (with their tools and skills), skills, health (backlog, failed turns, Slack and model errors) or backends (tries each backend and MCP server)"`
}

// status returns the tool that shows weft's live state. It reads no thread, so it can leak none.
func (p *Parts) status(r *handlers.Request) agent.Tool {
	const description = "Shows one side of weft's state right now. Most settings show only whether they are set."
	return agent.NewTool(statusTool, agent.Reads, description, func(ctx context.Context, in statusInput) (agent.Result, error) {
		var lines []string
		var err error
		switch strings.ToLower(in.Topic) {
		case "settings":
			lines = p.settings()
		case "experts":
			lines, err = p.bindings(ctx, r)
		case "skills":
			lines, err = p.catalog(ctx)
		case "health":
			lines, err = p.health(ctx)
		case "backends":
			lines = backends(p.Tools.Check(ctx))
		default:
			return agent.Result{}, fmt.Errorf("there is no topic %q; choose settings, experts, skills, health or backends", in.Topic)
		}
		if err != nil { // a store that is down is itself a finding
			lines = append(lines, "Could not read the rest: "+err.Error())
		}
		return agent.Result{Text: p.Tools.Redact(strings.Join(lines, "\n"))}, nil
	})
}

func (p *Parts) settings() (lines []string) {
	for _, s := range p.Settings {
		lines = append(lines, s.Name+" is "+cmp.Or(s.Value, "(not set)"))
	}
	return lines
}

func (p *Parts) bindings(ctx context.Context, r *handlers.Request) (lines []string, _ error) {
	set, err := p.Skills.Current(ctx)
	if err != nil {
		return nil, err
	}
	for _, o := range p.Available(ctx, r) {
		lines = append(lines, fmt.Sprintf("%s (%s): model %s, timeout %s", o.ID, o.Source, cmp.Or(o.Model, "as configured"), o.Timeout))
		if o.Closed != nil {
			lines = append(lines, "  not available: "+o.Closed.Error())
			continue
		}
		for _, tool := range o.Ready {
			lines = append(lines, "  tool: "+tool.Name)
		}
		for _, err := range o.Missing {
			lines = append(lines, "  missing: "+err.Error())
		}
		for _, name := range o.Skills {
			switch skill, err := set.Find(name); {
			case err != nil:
				name += " (does not exist)"
			case skill.Disabled:
				name += " (disabled)"
			}
			lines = append(lines, "  skill: "+name)
		}
	}
	team := p.Roster.Current()
	for _, status := range p.Tools.Review(team.Selections()) {
		lines = append(lines, status.Err.Error())
	}
	for _, problem := range team.Problems {
		lines = append(lines, fmt.Sprintf("Left out: %s: %v", problem.Path, problem.Err))
	}
	return lines, nil
}

func (p *Parts) catalog(ctx context.Context) (lines []string, _ error) {
	set, err := p.Skills.Current(ctx)
	if err != nil {
		return nil, err
	}
	for _, problem := range set.Problems {
		lines = append(lines, fmt.Sprintf("Left out: %s: %v", problem.Path, problem.Err))
	}
	for _, skill := range set.All() {
		state := "on offer"
		switch {
		case skill.Disabled:
			state = "disabled"
		case skill.Rules:
			state = "an agent's own rules"
		case skill.Manual:
			state = "used only when a person names it"
		}
		lines = append(lines, fmt.Sprintf("%s (%s): %s", skill.Name, skill.Kind, state))
	}
	return lines, nil
}

func (p *Parts) health(ctx context.Context) ([]string, error) {
	families, err := p.Bot.Metrics.Registry.Gather()
	if err != nil {
		return nil, err
	}
	lines := []string{"Counters of this replica since it started. One that is not listed is zero."}
	for _, family := range families {
		if !strings.HasPrefix(family.GetName(), "weft_") {
			continue
		}
		for _, m := range family.GetMetric() {
			name, value := family.GetName(), fmt.Sprint(m.GetCounter().GetValue()+m.GetGauge().GetValue())
			for _, label := range m.GetLabel() {
				name += " " + label.GetName() + "=" + label.GetValue()
			}
			if h := m.GetHistogram(); h != nil {
				value = fmt.Sprintf("mean %.2f of %d", h.GetSampleSum()/float64(max(h.GetSampleCount(), 1)), h.GetSampleCount())
			}
			lines = append(lines, fmt.Sprintf("%s: %s (%s)", name, value, family.GetHelp()))
		}
	}
	backlog, err := p.Bot.Store.Backlog(ctx)
	if err != nil {
		return lines, err
	}
	facts, err := p.Bot.Store.Describe(ctx)
	lines = append(lines, fmt.Sprintf("Threads waiting or running on all replicas, this one included: %d", backlog), "Store: "+facts.Engine)
	for _, risk := range facts.Risks {
		lines = append(lines, "Risk: "+risk.Problem+" Fix: "+risk.Fix)
	}
	return lines, err
}

func backends(statuses []tools.Status) (lines []string) {
	for _, s := range statuses {
		if s.Minor {
			s.Detail = "Note: " + s.Err.Error()
		} else if s.Err != nil {
			s.Detail = "FAILING: " + s.Err.Error()
		}
		lines = append(lines, s.Name+": "+s.Detail)
	}
	if len(lines) == 0 {
		return []string{"No backend, command or MCP server is configured."}
	}
	return lines
}
