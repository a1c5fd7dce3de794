package brain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
)

// midway is a world whose model stops at a gate with a call of a tool still to come.
type midway struct {
	*convtest.World
	gate   *modelsim.Gate
	thread convtest.Thread
}

// holdMidway asks Ben's question, and returns when the agent whose prompt has system is at the gate.
func holdMidway(t *testing.T, w *convtest.World, system string, rules ...rule) midway {
	gate := modelsim.NewGate()
	t.Cleanup(gate.Open)
	held := use("read_file", `{"file": "nothing.txt"}`)
	held.Gate = gate
	w.Model.Add(rule{System: system, Times: 1, Reply: held})
	w.Model.Add(rules...)
	m := midway{w, gate, w.Ben.Say("@weft how is staging?")}
	w.Reach(gate)
	return m
}

// send returns once the bot has stored the message.
func (m midway) send(p convtest.Person, text string, files ...slacksim.File) (ts string) {
	ts = p.Reply(m.thread, text, files...)
	m.stored()
	return ts
}

func (m midway) stored() {
	m.Until("the acknowledgement", func() bool { return m.Slack.Unacked() == 0 })
}

func (m midway) marked(ts string) bool {
	return slices.ContainsFunc(m.Slack.Replies(m.thread.TS), func(message slacksim.Message) bool {
		return message.TS == ts && slices.Contains(message.Reactions, "white_check_mark")
	})
}

func (m midway) wantAnswers(t *testing.T, want ...string) {
	t.Helper()
	got := m.thread.Replies()
	if len(got) != len(want) {
		t.Fatalf("%d answers, want %q:\n%s", len(got), want, got.Content())
	}
	for i := range want {
		contains(t, got[i].Content(), want[i])
	}
}

func wantOnce(t *testing.T, r modelsim.Request, text string) {
	t.Helper()
	if n := strings.Count(r.Body, text); n != 1 {
		t.Errorf("the model read %q %d times, want once", text, n)
	}
}

var aboutProduction = rule{Asked: "I meant production", Reply: say("Production is fine.")}

func TestACorrectionJoinsTheRunningTurn(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, convtest.Options{}, func(t *testing.T, w *convtest.World) {
		w.StartBot() // the correction may reach either replica
		m := holdMidway(t, w, "", aboutProduction, rule{Asked: "since when", Reply: say("Since noon.")})
		correction := m.send(w.Ben, "sorry, I meant production")
		m.gate.Open()
		m.wantAnswers(t, "Production is fine.")
		if !m.marked(correction) {
			t.Error("the correction is not marked as taken in")
		}

		w.Ben.Reply(m.thread, "since when?") // it still needs no mention
		m.wantAnswers(t, "Production is fine.", "Since noon.")
		wantOnce(t, lastRequest(w), "I meant production")
		contains(t, lastRequest(w).Messages[0].Text, "how is staging?", "I meant production")
	})
}

func TestACorrectionPrecedesItsAnswerWhenTheThreadIsReadAgain(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, "", rule{Asked: "since when", Reply: say("Since noon.")}, aboutProduction)
	m.Until("a draft", func() bool { return len(w.Slack.Replies(m.thread.TS)) > 0 })
	m.send(w.Ben, "sorry, I meant production")
	m.gate.Open()
	m.wantAnswers(t, "Production is fine.")

	if err := w.Slack.Edit(m.thread.TS, "@weft how is staging today?"); err != nil { // which empties weft's copy of the thread
		t.Fatal(err)
	}
	w.Idle()
	w.Ben.Reply(m.thread, "since when?")
	m.wantAnswers(t, "Production is fine.", "Since noon.")
	contains(t, lastRequest(w).Messages[0].Text, "how is staging today?", "I meant production")
}

func TestACorrectionReachesAWorkingExpert(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, as("ops"),
		rule{System: as("ops"), Asked: "I meant production", Reply: say("Production has 3 hosts.")},
		rule{Asked: "Production has 3 hosts.", Reply: say("Production is fine.")},
		rule{Times: 1, Reply: calls(final("ops", "Look at staging"))})
	m.send(w.Ana, "restart everything")
	m.send(w.Ben, "I meant production")
	m.gate.Open()
	m.wantAnswers(t, "Production is fine.")

	requests := w.Model.Requests()
	expert, brain := requests[2], requests[3]
	lacks(t, expert.Body, "restart everything")
	contains(t, brain.Asked(), "of their own afterwards.]\nana: restart everything", "heard the asker add", "ben: I meant production")
}

func TestOtherPeoplesRequestsKeepTheirOwnTurns(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, "", rule{Asked: "ana: ", Reply: say("For ana.")}, aboutProduction)
	anas := m.send(w.Ana, "@weft show the audit log")
	m.send(w.Ben, "@weft I meant production") // behind hers in the inbox
	m.gate.Open()
	m.wantAnswers(t, "Production is fine.", "For ana.")
	lacks(t, w.Model.Requests()[1].Body, "audit log")
	if m.marked(anas) {
		t.Error("ana's request is marked as part of ben's turn")
	}
}

func TestWhatFollowsACommandIsNotTakenIn(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, "", aboutProduction, rule{After: "read_file", Reply: say("Staging is fine.")})
	m.send(w.Ben, "@weft forget")
	m.send(w.Ben, "@weft I meant production")
	m.gate.Open()
	m.thread.Expect("Staging is fine.")
	m.thread.Expect("Production is fine.")
}

func TestEditsAndDeletionsReachTheRunningTurn(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, "", aboutProduction)
	if err := w.Slack.Delete(m.send(w.Ben, "my password is hunter2")); err != nil {
		t.Fatal(err)
	}
	m.edit(t, "@weft I meant production")
	m.gate.Open()
	m.wantAnswers(t, "Production is fine.")
	lacks(t, lastRequest(w).Body, "hunter2")
}

func TestAnAddedFileCanBeRead(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, "",
		rule{Last: "disk full", After: "read_file", Reply: say("The disk is full.")},
		rule{Asked: "disk full", Tool: "read_file", Reply: use("read_file", `{"file": "app.log"}`)})
	m.send(w.Ben, "here is the log", slacksim.File{Name: "app.log", Data: []byte("09:00 disk full\n")})
	m.gate.Open()
	m.wantAnswers(t, "The disk is full.")
}

func TestACorrectionOutlivesACrash(t *testing.T) {
	t.Parallel()
	opts := convtest.Options{Env: map[string]string{"CLAIM_LEASE": "2s"}}
	convtest.Engines(t, opts, func(t *testing.T, w *convtest.World) {
		second := modelsim.NewGate()
		defer second.Open()
		m := holdMidway(t, w, "",
			rule{Asked: "in Europe", Reply: say("Production in Europe is fine.")},
			rule{Asked: "I meant production", Times: 1, Reply: use("read_file", `{"file": "other.txt"}`)},
			rule{Reply: reply{Text: "Production is fine.", Gate: second}})
		m.send(w.Ben, "I meant production")
		m.gate.Open()
		w.Reach(second)
		m.send(w.Ben, "in Europe")
		w.Restart()
		m.wantAnswers(t, "Production in Europe is fine.")
		wantOnce(t, lastRequest(w), "I meant production")
	})
}

func TestRetryIncludesTheCorrection(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, "", rule{Times: 1, Reply: reply{Status: 400, Error: "no"}}, aboutProduction)
	m.send(w.Ben, "I meant production")
	m.gate.Open()
	m.wantAnswers(t, "[Retry]")
	w.Ben.Click("Retry")
	m.wantAnswers(t, "Production is fine.")
	wantOnce(t, lastRequest(w), "I meant production")
}

// edit changes Ben's question, and returns once the bot has stored that.
func (m midway) edit(t *testing.T, text string) {
	t.Helper()
	if err := m.Slack.Edit(m.thread.TS, m.Slack.Encode(text)); err != nil {
		t.Fatal(err)
	}
	m.stored()
}

func TestRetryIncludesAnEdit(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, "", rule{Times: 1, Reply: reply{Status: 400, Error: "no"}}, aboutProduction)
	m.edit(t, "@weft I meant production")
	m.gate.Open()
	m.wantAnswers(t, "[Retry]")
	w.Ben.Click("Retry")
	m.wantAnswers(t, "Production is fine.")
	lacks(t, lastRequest(w).Body, "how is staging")
}

func TestAnEditReachesAnExpertAcrossACrash(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{Env: map[string]string{"CLAIM_LEASE": "2s"}})
	m := holdMidway(t, w, as("ops"),
		rule{System: as("ops"), Asked: "I meant production", Reply: say("Production has 3 hosts.")},
		rule{System: as("ops"), Reply: say("Staging has 1 host.")},
		rule{Asked: "Production has 3 hosts.", Reply: say("Production is fine.")},
		rule{Times: 1, Reply: calls(final("ops", "Look at staging"))})
	m.edit(t, "@weft I meant production")
	w.Restart()
	m.wantAnswers(t, "Production is fine.")
}

func TestResultsComeWithTheRequestAsItWasCorrected(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, "",
		rule{System: as("ops"), Reply: say("3 hosts.")},
		rule{Times: 1, Reply: calls(task("ops", "Look at production"))},
		rule{Reply: say("Done.")})
	m.edit(t, "@weft how is production?")
	m.gate.Open()
	m.wantAnswers(t, "Done.")
	contains(t, lastRequest(w).Last().Text, "[Original request]\nben: @weft how is production?")
}

func TestALateCorrectionIsAnsweredThoughOthersHaveSpoken(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	gate := modelsim.NewGate()
	t.Cleanup(gate.Open)
	w.Model.Add(rule{Times: 1, Reply: reply{Text: "Staging is fine.", Gate: gate}}, aboutProduction)
	m := midway{w, gate, w.Ben.Say("@weft how is staging?")}
	w.Reach(gate)
	m.send(w.Ana, "good question")
	m.send(w.Ben, "I meant production")
	gate.Open()
	m.wantAnswers(t, "Staging is fine.", "Production is fine.")

	w.Ben.Reply(m.thread, "ana, I meant production all along") // now it takes a mention
	m.wantAnswers(t, "Staging is fine.", "Production is fine.")
}

func TestABystandersStopHoldsNoCorrectionBack(t *testing.T) {
	t.Parallel()
	w := convtest.Start(t, convtest.Options{})
	m := holdMidway(t, w, "", aboutProduction, rule{After: "read_file", Reply: say("Staging is fine.")})
	m.send(w.Ana, "stop")
	m.send(w.Ben, "I meant production")
	m.gate.Open()
	m.wantAnswers(t, "Production is fine.")
}

func TestATypedStopCallsOffTheCorrectionToo(t *testing.T) {
	t.Parallel()
	m := holdMidway(t, convtest.Start(t, convtest.Options{}), "", aboutProduction)
	m.send(m.Ben, "I meant production")
	m.send(m.Ben, "@weft stop")
	m.wantAnswers(t, "Stopped by ben")
}
