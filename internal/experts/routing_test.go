package experts_test

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/caarlos0/env/v11"
	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/agent/openai"
	"github.com/weft/weft/internal/experts"
	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/testkit/convtest"
)

// A routingCase is one entry of testdata/routing.yaml, which explains the fields.
type routingCase struct {
	History          []string
	Ask, Want, Fails string
	Keeps            []string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func routingCases(t *testing.T) (cases []routingCase) {
	data, err := os.ReadFile("testdata/routing.yaml")
	check(t, err)
	check(t, yaml.Unmarshal(data, &cases))
	return cases
}

// realBrain returns the rules and the other tools that the real bot gives its brain, and what
// it puts before a question, such as the date. The tools cannot be run.
func realBrain(t *testing.T) (brain agent.Agent, briefing string) {
	opts := convtest.Options{Rules: []modelsim.Rule{{Reply: modelsim.Say("Hello.")}}}
	if dir := os.Getenv("CONFIG_DIR"); dir != "" {
		opts.Env = map[string]string{"CONFIG_DIR": dir}
	}
	w := convtest.Start(t, opts)
	w.Ana.Say("@weft hello").Expect("Hello.")
	request := w.Model.Requests()[0]
	brain.System, _, _ = strings.Cut(request.System, "\n\n## Experts\n")
	briefing, _, _ = strings.Cut(request.Last().Text, "ana: ")

	var body struct {
		Tools []struct {
			Function struct {
				Name, Description string
				Parameters        json.RawMessage
			}
		}
	}
	check(t, json.Unmarshal([]byte(request.Body), &body))
	for _, tool := range body.Tools {
		if f := tool.Function; f.Name != experts.DispatchTool {
			brain.Tools = append(brain.Tools, agent.Tool{Name: f.Name, Description: f.Description, Schema: f.Parameters, Effect: agent.Reads})
		}
	}
	return brain, briefing
}

// A route is what the brain did with a case.
type route struct {
	steps     []string
	lastTasks string
}

func (r route) String() string {
	if len(r.steps) == 0 {
		return "-"
	}
	return strings.Join(r.steps, ">")
}

func (r *route) add(tasks []experts.Task) {
	var ids []string
	r.lastTasks = ""
	for _, task := range tasks {
		ids = append(ids, task.Expert)
		r.lastTasks += task.Text + "\n"
	}
	slices.Sort(ids)
	r.steps = append(r.steps, strings.Join(ids, "+"))
}

func (r route) fits(c routingCase) bool {
	isLost := func(keep string) bool { return !regexp.MustCompile("(?i)" + keep).MatchString(r.lastTasks) }
	return r.String() == c.Want && !slices.ContainsFunc(c.Keeps, isLost)
}

// pretend stands in for every expert.
func (c routingCase) pretend(_ context.Context, e experts.Available, _ experts.Task) (experts.Report, error) {
	if e.ID == c.Fails {
		return experts.Report{Failure: "its backend is down, and will be for hours"}, nil
	}
	findings := map[string]string{"data": " The service is zephyr-api.", "inspection": " The fault is in the machine kestrel-3."}
	return experts.Report{Text: "The task is complete, with all that it asked for." + findings[e.ID]}, nil
}

func (c routingCase) conversation(briefing string) (messages []agent.Message) {
	for i, text := range append(slices.Clone(c.History), c.Ask) {
		if i%2 == 0 {
			messages = append(messages, agent.Message{Role: agent.User, Text: "ana: " + text})
		} else {
			messages = append(messages, agent.Message{Role: agent.Assistant, Text: text})
		}
	}
	question := &messages[len(messages)-1]
	question.Text = briefing + question.Text
	return messages
}

// run plays a case until the brain answers, or calls a tool of its own.
func (c routingCase) run(ctx context.Context, brain agent.Agent, briefing string) (r route, _ error) {
	var ownTool atomic.Value
	brain.Tools = slices.Clone(brain.Tools)
	for i, tool := range brain.Tools {
		brain.Tools[i].Run = func(context.Context, json.RawMessage) (agent.Result, error) {
			ownTool.Store(tool.Name)
			return agent.Result{Ends: true}, nil
		}
	}
	seen := 0
	asked := func() string { return c.Ask }
	dispatcher := &experts.Dispatcher{Request: asked, Direct: true, Work: c.pretend, OnChange: func(tasks []experts.Task) {
		if len(tasks) > seen {
			r.add(tasks[seen:])
			seen = len(tasks)
		}
	}}
	for _, e := range experts.NewRoster("").Current().Experts {
		dispatcher.Experts = append(dispatcher.Experts, experts.Available{Expert: e})
	}
	dispatcher.AddTo(&brain)
	_, err := brain.Run(ctx, c.conversation(briefing))
	if name, ok := ownTool.Load().(string); ok {
		r.steps = append(r.steps, name)
	}
	return r, err
}

// score returns how many cases a model routes as labelled, and logs the rest.
func score(t *testing.T, s openai.Settings, log func(string, ...any)) int {
	brain, briefing := realBrain(t)
	brain.Model = openai.NewClient(s)
	var right atomic.Int32
	g, ctx := errgroup.WithContext(t.Context())
	g.SetLimit(8)
	for _, c := range routingCases(t) {
		g.Go(func() error {
			got, err := c.run(ctx, brain, briefing)
			if got.fits(c) {
				right.Add(1)
			} else if err == nil {
				log("%s: got %s with %q, want %s with %q", c.Ask, got, got.lastTasks, c.Want, c.Keeps)
			}
			return err
		})
	}
	check(t, g.Wait())
	return int(right.Load())
}

func needModel(t *testing.T) {
	if os.Getenv("OPENAI_BASE_URL") == "" {
		t.Skip("set OPENAI_BASE_URL, with OPENAI_MODEL and OPENAI_API_KEY, to score a real model")
	}
}

func TestScoreRouting(t *testing.T) {
	needModel(t)
	s, err := env.ParseAs[openai.Settings]()
	check(t, err)
	t.Logf("%s routed %d of %d requests as labelled", s.Effective().Model, score(t, s, t.Logf), len(routingCases(t)))
}

// asLabelled is a script that knows the labels. It checks the scoring, and says nothing about any model.
func asLabelled(cases []routingCase, keepsConstraints bool) modelsim.Rule {
	return modelsim.Rule{Func: func(r modelsim.Request) (reply modelsim.Reply) {
		c := cases[slices.IndexFunc(cases, func(c routingCase) bool {
			return len(r.Messages) > len(c.History) && strings.HasSuffix(r.Messages[len(c.History)].Text, "ana: "+c.Ask)
		})]
		steps := append(strings.Split(c.Want, ">"), "-")
		next := steps[strings.Count(r.Body, `"content":"[Expert `)]
		switch {
		case next == "-":
			return modelsim.Say("The answer.")
		case slices.Contains(r.Tools, next):
			return modelsim.Use(next, "{}")
		}
		task := "Do it."
		if keepsConstraints {
			task += strings.Join(c.Keeps, " ")
		}
		for id := range strings.SplitSeq(next, "+") {
			args := map[string]string{"targetExpertId": id, "task": task}
			reply.Calls = append(reply.Calls, modelsim.NewCall(experts.DispatchTool, args))
		}
		return reply
	}}
}

func TestRoutingIsScoredStrictly(t *testing.T) {
	t.Parallel()
	cases := routingCases(t)
	unconstrained := slices.DeleteFunc(slices.Clone(cases), func(c routingCase) bool { return len(c.Keeps) > 0 })
	for keepsConstraints, want := range map[bool]int{true: len(cases), false: len(unconstrained)} {
		model, err := modelsim.Start(asLabelled(cases, keepsConstraints))
		check(t, err)
		t.Cleanup(model.Close)
		if got := score(t, openai.Settings{BaseURL: model.URL, Model: modelsim.Name}, func(string, ...any) {}); got != want {
			t.Errorf("keeping constraints is %v, and the score is %d, want %d", keepsConstraints, got, want)
		}
	}
}
