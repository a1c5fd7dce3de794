package agent_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/agent/openai"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/sim/modelsim"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// scripted returns a scripted model and a client of it.
func scripted(t *testing.T, s openai.Settings, rules ...modelsim.Rule) (*modelsim.Server, *openai.Client) {
	model := must(modelsim.Start(rules...))
	t.Cleanup(model.Close)
	s.BaseURL, s.Model = model.URL, cmp.Or(s.Model, modelsim.Name)
	return model, openai.NewClient(s)
}

func onBothAPIs(t *testing.T, test func(t *testing.T, api string)) {
	t.Parallel()
	for _, api := range []string{openai.ChatAPI, openai.ResponsesAPI} {
		t.Run(api, func(t *testing.T) { t.Parallel(); test(t, api) })
	}
}

func ask(text string) []agent.Message { return []agent.Message{{Role: agent.User, Text: text}} }

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if !i18n.IsUserError(err) || !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want one for people that says %q", err, text)
	}
}

type echoInput struct {
	Text string `json:"text"`
}

func echo(runs *atomic.Int32) agent.Tool {
	return agent.NewTool("echo", agent.InThread, "Repeats.", func(_ context.Context, in echoInput) (agent.Result, error) {
		if runs.Add(1); in.Text == "panic" {
			panic("on purpose")
		}
		return agent.Result{Text: in.Text}, nil
	})
}

func TestCallsThatMayBuildOnEachOtherRunInOrder(t *testing.T) {
	t.Parallel()
	const letters = "abcdefghijklmnop"
	effects := map[string]agent.Effect{"change": agent.Changes, "script": agent.RunsCode, "write": agent.InThread}
	var a agent.Agent
	var ran string
	for name, effect := range effects {
		a.Tools = append(a.Tools, agent.NewTool(name, effect, "Appends.", func(_ context.Context, in echoInput) (agent.Result, error) {
			ran += in.Text
			return agent.Result{}, nil
		}))
	}
	var calls []modelsim.Call
	for i, letter := range letters {
		calls = append(calls, modelsim.NewCall(a.Tools[i%len(a.Tools)].Name, echoInput{string(letter)}))
	}
	_, a.Model = scripted(t, openai.Settings{},
		modelsim.Rule{Times: 1, Reply: modelsim.Reply{Calls: calls}}, modelsim.Rule{Reply: modelsim.Say("done")})
	if must(a.Run(t.Context(), ask("q"))); ran != letters {
		t.Errorf("ran in the order %s", ran)
	}
}

func TestPeopleGetTheAddressOfALinkThatTheModelNames(t *testing.T) {
	t.Parallel()
	const address = "https://metrics.example/graph?expr=up"
	links := agent.Links{}
	name := links.Add(address)
	look := agent.NewTool("look", agent.Reads, "Looks.", func(context.Context, struct{}) (agent.Result, error) {
		return agent.Result{Text: "see " + name, Links: links}, nil
	})
	model, client := scripted(t, openai.Settings{},
		modelsim.Rule{After: "look", Reply: modelsim.Say("It is [up](" + name + ").")}, modelsim.Rule{Reply: modelsim.Use("look", "{}")})
	journal := map[string]json.RawMessage{}
	var shown string
	a := agent.Agent{Model: client, Tools: []agent.Tool{look}, OnText: func(text string) { shown = text }}
	a.Journal = func(_ context.Context, key string, fn func() (json.RawMessage, error)) (_ json.RawMessage, err error) {
		if journal[key] == nil {
			journal[key], err = fn()
		}
		return journal[key], err
	}
	for _, attempt := range []string{"first", "replayed"} {
		if out, want := must(a.Run(t.Context(), ask("q"))), "It is [up]("+address+")."; out.Text != want || shown != want {
			t.Errorf("%s: answer %q after showing %q", attempt, out.Text, shown)
		}
	}
	if requests := model.Requests(); len(requests) != 2 || strings.Contains(requests[1].Body, "metrics.example") {
		t.Errorf("the model was sent %+v", requests)
	}
}

func TestCallsRunTogetherAndAnswerInOrder(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, api string) {
		model, client := scripted(t, openai.Settings{API: api},
			modelsim.Rule{After: "meet", Reply: modelsim.Say("met")},
			modelsim.Rule{Reply: modelsim.Reply{Reasoning: "hm", Calls: []modelsim.Call{modelsim.NewCall("meet", echoInput{"a"}), modelsim.NewCall("meet", echoInput{"b"})}}})
		var both sync.WaitGroup
		both.Add(2)
		a := agent.Agent{Model: client, System: "rules", Tools: []agent.Tool{agent.NewTool("meet", agent.Reads, "Waits for another call.", func(_ context.Context, in echoInput) (agent.Result, error) {
			both.Done()
			both.Wait()
			return agent.Result{Text: in.Text}, nil
		})}}
		out := must(a.Run(t.Context(), ask("q")))
		sent := model.Requests()[1]
		if m := sent.Messages; out.Text != "met" || out.Reasoning != "hm" || sent.System != "rules" || len(m) != 4 || m[2].Text+m[3].Text != "ab" {
			t.Errorf("outcome %+v after %+v", out, m)
		}
	})
}

func TestMistakesGoBackToTheModel(t *testing.T) {
	t.Parallel()
	for want, call := range map[string]modelsim.Call{
		"there is no tool":    {Name: "nope", Args: "{}"},
		"not a JSON object":   {Name: "echo", Args: `{"text":`},
		"invalid arguments":   {Name: "echo", Args: `{"text":1}`},
		"the tool crashed":    {Name: "echo", Args: `{"text":"panic"}`},
		"(no output)":         {Name: "echo", Args: `{"text":""}`},
		"a person's approval": {Name: "change", Args: `{"text":"x"}`},
	} {
		_, client := scripted(t, openai.Settings{}, modelsim.Rule{Last: want, Reply: modelsim.Say("noted")},
			modelsim.Rule{Times: 1, Reply: modelsim.Reply{Calls: []modelsim.Call{call}}})
		var changes atomic.Int32
		change := echo(&changes)
		change.Name, change.Propose = "change", func(context.Context, json.RawMessage) (*agent.Proposal, error) { return &agent.Proposal{}, nil }
		a := agent.Agent{Model: client, Tools: []agent.Tool{echo(new(atomic.Int32)), change}}
		if out, err := a.Run(t.Context(), ask("q")); err != nil || changes.Load() > 0 {
			t.Errorf("%s: %+v, %v, %d changes", want, out, err, changes.Load())
		}
	}
}

func TestTheLastStepMustAnswer(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, api string) {
		_, client := scripted(t, openai.Settings{API: api},
			modelsim.Rule{Tool: "echo", Reply: modelsim.Use("echo", echoInput{"again"})},
			modelsim.Rule{Last: "no tool calls left", Reply: modelsim.Say("gave up")})
		var runs atomic.Int32
		a := agent.Agent{Model: client, Tools: []agent.Tool{echo(&runs)}, MaxSteps: 3}
		if out := must(a.Run(t.Context(), ask("q"))); out.Text != "gave up" || runs.Load() != 2 {
			t.Errorf("%q after %d calls", out.Text, runs.Load())
		}
	})
}

// Each of these models is refused by the simulator for what its provider refuses.
func TestEachProviderGetsWhatItWants(t *testing.T) {
	t.Parallel()
	for name, api := range map[string]string{
		"gpt-4.1":                     openai.ResponsesAPI,
		"gpt-4o":                      openai.ResponsesAPI,
		"anthropic/claude-sonnet-4.5": openai.ChatAPI,
		"deepseek-v4-pro":             openai.ChatAPI,
		"mistral-medium":              openai.ChatAPI,
	} {
		t.Run(name, func(t *testing.T) {
			call := modelsim.Use("echo", echoInput{"x"})
			call.Reasoning = "I should look this up first."
			model, client := scripted(t, openai.Settings{API: api, Model: name},
				modelsim.Rule{Tool: "echo", Reply: call},
				modelsim.Rule{Reply: modelsim.Reply{Reasoning: "Now I know.", Text: "the answer"}})
			a := agent.Agent{Model: client, Tools: []agent.Tool{echo(new(atomic.Int32))}, MaxSteps: 3}
			thread := slices.Concat(ask("earlier"), []agent.Message{{Role: agent.Assistant, Text: "a plain answer"}}, ask("q"))
			var refusals [2]int
			for i := range refusals {
				if out, err := a.Run(t.Context(), thread); err != nil || out.Text != "the answer" {
					t.Fatalf("got %q, %v", out.Text, err)
				}
				refusals[i] = model.Refusals()
			}
			if refusals[1] != refusals[0] {
				t.Errorf("refusals after each run = %v, want none in the second", refusals)
			}
		})
	}
}

func TestCommentaryIsProgressAndNotTheAnswer(t *testing.T) {
	t.Parallel()
	_, client := scripted(t, openai.Settings{API: openai.ResponsesAPI},
		modelsim.Rule{Times: 1, Reply: modelsim.Reply{Commentary: "Starting."}},
		modelsim.Rule{Reply: modelsim.Reply{Commentary: "Checking now.", Text: "All good."}})
	var shown []string
	a := agent.Agent{Model: client, OnText: func(text string) { shown = append(shown, text) }}
	out := must(a.Run(t.Context(), ask("q")))
	if got, want := strings.Join(shown, "|"), "Starting.|Checking now.|All |All good."; got != want || out.Text != "All good." {
		t.Errorf("answer %q after showing %q, want %q", out.Text, got, want)
	}
}

func TestAPromptShrinksToASmallWindow(t *testing.T) {
	t.Parallel()
	tooLong := modelsim.Reply{Status: 400, Error: "Input is too long for requested model."}
	model, client := scripted(t, openai.Settings{},
		modelsim.Rule{When: func(r modelsim.Request) bool { return len(r.Body) > 24_000 || r.Asked() == "q" }, Reply: tooLong},
		modelsim.Rule{Reply: modelsim.Say("ok")})
	a := agent.Agent{Model: client}
	_, err := a.Run(t.Context(), ask("q"))
	wantError(t, err, "MODEL_CONTEXT_TOKENS")
	if len(model.Requests()) != 1 {
		t.Errorf("a prompt that cannot shrink was sent %d times", len(model.Requests()))
	}
	if _, err := a.Run(t.Context(), ask(strings.Repeat("long ", 80_000))); err != nil {
		t.Error(err)
	}
}

func TestNeverABlankOrHalfAnswer(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, api string) {
		_, client := scripted(t, openai.Settings{API: api},
			modelsim.Rule{Last: "Continue exactly", Reply: modelsim.Say("and the rest")},
			modelsim.Rule{Last: "long", Reply: modelsim.Reply{Text: "the start ", Truncated: true}},
			modelsim.Rule{Reply: modelsim.Reply{Reasoning: "only thoughts"}})
		var shown string
		a := agent.Agent{Model: client, OnText: func(text string) { shown = text }}
		if out := must(a.Run(t.Context(), ask("long"))); out.Text != "the start and the rest" || shown != out.Text {
			t.Errorf("answer %q, shown as %q", out.Text, shown)
		}
		_, err := a.Run(t.Context(), ask("think"))
		wantError(t, err, "no answer, twice")
	})
}

func TestGivesWayOnSizeAndImages(t *testing.T) {
	onBothAPIs(t, func(t *testing.T, api string) {
		_, client := scripted(t, openai.Settings{API: api},
			modelsim.Rule{When: func(r modelsim.Request) bool { return len(r.Body) > 30_000 }, Reply: modelsim.Reply{Status: 400, Error: "maximum context length"}},
			modelsim.Rule{When: func(r modelsim.Request) bool { return r.Last().Images > 0 }, Reply: modelsim.Reply{Status: 400, Error: "image input is not supported"}},
			modelsim.Rule{Last: "cannot see images: cat.png", Reply: modelsim.Say("ok")})
		a := agent.Agent{Model: client}
		if _, err := a.Run(t.Context(), []agent.Message{
			{Role: agent.User, Text: strings.Repeat("old ", 10_000)}, {Role: agent.Assistant, Text: "yes"},
			{Role: agent.User, Text: "q", Images: []agent.File{{Name: "cat.png", Data: []byte("x")}}},
		}); err != nil {
			t.Error(err)
		}
	})
}

func TestARepeatedRunCarriesOn(t *testing.T) {
	t.Parallel()
	model, client := scripted(t, openai.Settings{},
		modelsim.Rule{After: "echo", Times: 1, Reply: modelsim.Reply{Status: 500}},
		modelsim.Rule{After: "echo", Reply: modelsim.Say("done")},
		modelsim.Rule{Reply: modelsim.Use("echo", echoInput{"x"})})
	var runs atomic.Int32
	a := agent.Agent{Model: client, Tools: []agent.Tool{echo(&runs)}, Journal: memory{}.step}
	_, err := a.Run(t.Context(), ask("q"))
	wantError(t, err, "having trouble")
	out := must(a.Run(t.Context(), ask("q")))
	if sent := model.Requests(); out.Text != "done" || runs.Load() != 1 || len(sent) != 3 || sent[1].Body != sent[2].Body {
		t.Errorf("%q after %d tool runs and %d requests", out.Text, runs.Load(), len(sent))
	}
}

func TestAnUnscriptedRequestIsAnError(t *testing.T) {
	t.Parallel()
	model, client := scripted(t, openai.Settings{Retries: 3}, modelsim.Rule{Asked: "known", Reply: modelsim.Say("yes")})
	if _, err := client.Next(t.Context(), agent.Request{Messages: ask("other")}); err == nil || errors.Is(err, agent.ErrOverflow) || len(model.Unmatched()) != 1 {
		t.Errorf("error = %v, with %d unmatched requests", err, len(model.Unmatched()))
	}
}

func TestAToolMayEndTheRun(t *testing.T) {
	t.Parallel()
	model, client := scripted(t, openai.Settings{}, modelsim.Rule{Reply: modelsim.Reply{Text: "One moment.", Calls: []modelsim.Call{{Name: "take", Args: "{}"}}}})
	a := agent.Agent{Model: client, Tools: []agent.Tool{agent.NewTool("take", agent.InThread, "Takes over.", func(context.Context, struct{}) (agent.Result, error) { return agent.Result{Ends: true}, nil })}}
	if out := must(a.Run(t.Context(), ask("q"))); out.Text != "" || len(model.Requests()) != 1 {
		t.Errorf("%q after %d requests", out.Text, len(model.Requests()))
	}
}

// memory is a journal that outlives a run.
type memory map[string]json.RawMessage

func (m memory) step(_ context.Context, key string, fn func() (json.RawMessage, error)) (_ json.RawMessage, err error) {
	if m[key] == nil {
		m[key], err = fn()
	}
	return m[key], err
}

func TestTheModelSeesAToolsPictures(t *testing.T) {
	const picturesShown = 8
	onBothAPIs(t, func(t *testing.T, api string) {
		sees := func(r modelsim.Request) bool { return r.Last().Images == picturesShown }
		model, client := scripted(t, openai.Settings{API: api},
			modelsim.Rule{When: sees, Last: "not shown, to save room: 8.png", Times: 1, Reply: modelsim.Say("a chart")},
			modelsim.Rule{When: sees, Reply: modelsim.Reply{Status: 400, Error: "image input is not supported"}},
			modelsim.Rule{After: "draw", Last: "cannot see images: 0.png", Reply: modelsim.Say("I cannot see it")},
			modelsim.Rule{Reply: modelsim.Use("draw", "{}")})
		draw := agent.NewTool("draw", agent.InThread, "Draws.", func(context.Context, struct{}) (r agent.Result, _ error) {
			for i := range picturesShown + 1 {
				r.Images = append(r.Images, agent.File{Name: fmt.Sprint(i, ".png"), Type: "image/png", Data: []byte("x")})
			}
			return r, nil
		})
		journal := memory{}
		a := agent.Agent{Model: client, Tools: []agent.Tool{draw}, Journal: journal.step}
		if out := must(a.Run(t.Context(), ask("q"))); out.Text != "a chart" {
			t.Errorf("answer = %q", out.Text)
		}
		delete(journal, "/2")
		if out := must(a.Run(t.Context(), ask("q"))); out.Text != "I cannot see it" {
			t.Errorf("answer of a model that refuses pictures = %q", out.Text)
		}
		if sent := model.Requests(); sent[1].Body != sent[2].Body {
			t.Errorf("the replay sent %s, want %s", sent[2].Body, sent[1].Body)
		}
	})
}

func TestIncomingMessagesAreHeardOnceAlsoInAReplay(t *testing.T) {
	t.Parallel()
	model, client := scripted(t, openai.Settings{},
		modelsim.Rule{Last: "second", Times: 1, Reply: modelsim.Reply{Status: 500}},
		modelsim.Rule{Last: "third", Reply: modelsim.Say("done")},
		modelsim.Rule{Reply: modelsim.Use("echo", echoInput{"x"})})
	var inbox []agent.Message
	arrive := func(text string) { inbox = append(inbox, agent.Message{Role: agent.User, Text: text}) }
	texts := []string{"first", "second"}
	tool := agent.NewTool("echo", agent.InThread, "Takes a while.", func(context.Context, echoInput) (agent.Result, error) {
		arrive(texts[len(inbox)])
		return agent.Result{Text: "x"}, nil
	})
	a := agent.Agent{Model: client, Tools: []agent.Tool{tool}, Journal: memory{}.step}
	a.Incoming = func(_ context.Context, heard int) ([]agent.Message, error) { return inbox[heard:], nil }

	if out, err := a.Run(t.Context(), ask("q")); err == nil || out.Heard != 1 {
		t.Fatalf("a run that fails heard %d, with error %v", out.Heard, err)
	}
	arrive("third")
	out := must(a.Run(t.Context(), ask("q")))
	var got []string
	for _, m := range model.Requests()[3].Messages {
		got = append(got, m.Text)
	}
	if want := "q||x|first||x|second\n\nthird"; strings.Join(got, "|") != want || out.Heard != 3 {
		t.Errorf("heard %d in %q, want 3 in %q", out.Heard, got, want)
	}
}

func TestAJournalOfTheFirstReleaseResumes(t *testing.T) {
	t.Parallel()
	_, client := scripted(t, openai.Settings{}, modelsim.Rule{After: "echo", Last: "kept", Reply: modelsim.Say("done")})
	const call = `{"id":"c1","name":"echo","args":{"text":"kept"}}`
	journal := memory{
		"brain/1":   json.RawMessage(`{"role":"assistant","calls":[` + call + `],"usage":{"input":1,"output":1}}`),
		"brain/1/1": json.RawMessage(`{"call":` + call + `,"result":{"text":"kept"}}`),
	}
	a := agent.Agent{Name: "brain", Model: client, Tools: []agent.Tool{echo(new(atomic.Int32))}, Journal: journal.step}
	if out := must(a.Run(t.Context(), ask("q"))); out.Text != "done" {
		t.Errorf("answer = %q", out.Text)
	}
}
