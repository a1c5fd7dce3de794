package bot_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/handlers"
	"github.com/weft/weft/handlers/conversation"
	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
)

// holding starts a world in which the answer to "slow" stops after two words, until the gate opens.
func holding(t *testing.T, env map[string]string, test func(t *testing.T, w *convtest.World, gate *modelsim.Gate)) {
	t.Helper()
	t.Parallel()
	convtest.Engines(t, convtest.Options{Env: env}, func(t *testing.T, w *convtest.World) {
		gate := modelsim.NewGate()
		defer gate.Open()
		w.Model.Add(modelsim.Rule{
			When:  func(r modelsim.Request) bool { return strings.HasSuffix(r.Asked(), "slow") },
			Reply: modelsim.Reply{Text: "one two three four", Gate: gate, GateAfter: 2},
		}, echo)
		test(t, w, gate)
	})
}

func TestReadsTheThreadItIsAskedInto(t *testing.T) {
	both(t, convtest.Options{Quirks: slacksim.Quirks{PageSize: 2}}, func(t *testing.T, w *convtest.World) {
		pager := w.Add(slacksim.User{Name: "pager", BotID: "BPAGER"})
		th := pager.Post(slacksim.Message{Attachments: []slacksim.Attachment{{
			Fields: []slacksim.Field{{Title: "Severity", Value: "critical"}},
			Blocks: slacksim.Blocks{{Type: "section", Text: slacksim.Text{Type: "mrkdwn", Text: "checkout is on fire"}}},
		}}})
		w.Ana.Reply(th, "@chen did you deploy?")
		w.Chen.Reply(th, "at noon")
		w.Ben.Reply(th, "@weft what happened?")
		wantReplies(t, th, "what happened?")
		for _, want := range []string{"checkout is on fire", "critical", "ana: @chen did you deploy?", "chen: at noon"} {
			if n := strings.Count(lastRequest(w), want); n != 1 {
				t.Errorf("the model saw %q %d times", want, n)
			}
		}
	})
}

func TestWaitsForAMentionOncePeopleTalk(t *testing.T) {
	both(t, convtest.Options{}, func(t *testing.T, w *convtest.World) {
		th := w.Ben.Say("@weft first")
		say := func(p convtest.Person, text string) { p.Reply(th, text); w.Idle() }
		w.Idle()
		say(w.Ben, "second")
		say(w.Ana, "I think it is the cache")
		say(w.Ben, "so do I")
		say(w.Ben, "@weft third")
		say(w.Ben, "thanks ana")
		wantReplies(t, th, "first", "second", "third")
		if !strings.Contains(lastRequest(w), "it is the cache") {
			t.Error("what people said to each other did not reach the model")
		}
		if told := w.Posted().With("Mention me when"); len(told) != 1 || told[0].OnlyFor != w.Ben.ID {
			t.Errorf("said %d times that it waits, want once and privately", len(told))
		}
	})
}

func TestMute(t *testing.T) {
	both(t, convtest.Options{}, func(t *testing.T, w *convtest.World) {
		th := w.Ben.Say("@weft first")
		for _, text := range []string{"@weft Mute", "ignored", "@weft named", "@weft unmute.", "heard", "mute the alert"} {
			w.Idle()
			w.Ben.Reply(th, text)
		}
		wantReplies(t, th, "first", "stay quiet", "named", "listening again", "heard", "Re ben: mute the alert")
	})
}

func TestThreadsAreApart(t *testing.T) {
	both(t, convtest.Options{}, func(t *testing.T, w *convtest.World) {
		w.Ben.Say("@weft the word is marmalade").Replies()
		w.Ben.Say("@weft what is the word?").Replies()
		if strings.Contains(lastRequest(w), "marmalade") {
			t.Error("one thread saw another")
		}
	})
}

func TestMessagesSentMidAnswerComeNext(t *testing.T) {
	holding(t, nil, func(t *testing.T, w *convtest.World, gate *modelsim.Gate) {
		th := w.Ben.Say("@weft slow")
		th.Expect("one")
		send := func(p convtest.Person, text string) string {
			ts := p.Reply(th, text)
			w.Until("the acknowledgement", func() bool { return w.Slack.Unacked() == 0 })
			return ts
		}
		send(w.Ben, "also this")
		regret := send(w.Ben, "and my password")
		send(w.Ben, "and that")
		send(w.Ana, "@weft mine")
		if err := w.Slack.Delete(regret); err != nil {
			t.Fatal(err)
		}
		w.Until("the acknowledgement", func() bool { return w.Slack.Unacked() == 0 })
		gate.Open()
		wantReplies(t, th, "one two three four", "and that", "mine")
		if run := w.Model.Requests()[1].Asked(); !strings.Contains(run, "also this") || strings.Contains(run, "password") {
			t.Errorf("the second request is %q", run)
		}
	})
}

func TestWhatFollowsACommandIsAnsweredThoughOthersHaveSpoken(t *testing.T) {
	holding(t, nil, func(t *testing.T, w *convtest.World, gate *modelsim.Gate) {
		th := w.Ben.Say("@weft slow")
		th.Expect("one")
		acked := func() { w.Until("the acknowledgement", func() bool { return w.Slack.Unacked() == 0 }) }
		w.Ana.Reply(th, "@weft help")
		acked()
		w.Ben.Reply(th, "I meant production")
		acked()
		gate.Open()
		wantReplies(t, th, "one two three four", "I meant production")
	})
}

func TestStop(t *testing.T) {
	holding(t, nil, func(t *testing.T, w *convtest.World, gate *modelsim.Gate) {
		w.StartBot() // the stop may reach either replica
		th := w.Ben.Say("@weft slow")
		first := th.Expect("one", "[Stop]")
		guest := w.Add(slacksim.User{Name: "guest", Guest: true})
		guest.ClickOn(first, "Stop")
		w.Ben.Reply(th, "STOP!")
		wantReplies(t, th, "Stopped by ben")
		guest.Told("guest accounts")

		w.Ben.Reply(th, "again, slow")
		th.Expect("one", "[Stop]")
		w.Ana.ClickOn(first, "Stop") // of the turn before
		w.Chen.Click("Stop")
		wantReplies(t, th, "Stopped by ben", "Stopped by chen")
		w.Ana.Told("Nothing is running")
		if told := w.Ben.Private(); len(told) > 0 {
			t.Errorf("after a stop that worked: %q", told.Content())
		}
	})
}

func TestAStopSparesOtherPeoplesWaitingRequests(t *testing.T) {
	convtest.Virtual(t, convtest.Options{}, func(t *testing.T, w *convtest.World) {
		gate := modelsim.NewGate()
		defer gate.Open()
		w.Model.Add(
			modelsim.Rule{Times: 1, Reply: modelsim.Reply{Text: "For ben.", Gate: gate}},
			modelsim.Rule{Reply: modelsim.Reply{Text: "This is for ana.", Pace: time.Second}})
		th := w.Ben.Say("@weft slow")
		w.Reach(gate)
		w.Ana.Reply(th, "@weft mine")
		w.Until("the acknowledgement", func() bool { return w.Slack.Unacked() == 0 })
		w.Ben.Reply(th, "@weft stop")
		wantReplies(t, th, "Stopped by ben", "This is for ana.")
	})
}

func TestEditedAndDeletedTextLeavesTheHistory(t *testing.T) {
	both(t, convtest.Options{Rules: []modelsim.Rule{{Reply: modelsim.Say("Noted.")}}}, func(t *testing.T, w *convtest.World) {
		th := w.Ben.Say("@weft hello")
		w.Idle()
		deleted, edited := w.Ben.Reply(th, "hunter2"), w.Ben.Reply(th, "on tuesday")
		w.Idle()
		if err := w.Slack.Delete(deleted); err != nil {
			t.Fatal(err)
		}
		if err := w.Slack.Edit(edited, "on friday"); err != nil {
			t.Fatal(err)
		}
		w.Idle()
		if strings.Contains(stored(t, w), "hunter2") {
			t.Error("deleted text is still stored")
		}
		w.Ben.Reply(th, "when?")
		w.Idle()
		got := lastRequest(w)
		if strings.Contains(got, "hunter2") || strings.Contains(got, "tuesday") || !strings.Contains(got, "on friday") || !strings.Contains(got, "Noted.") {
			t.Errorf("the model saw %s", got)
		}
	})
}

func TestLongHistoryIsCompacted(t *testing.T) {
	notes := modelsim.Rule{System: "You keep the notes", Times: 5, Reply: modelsim.Say("They are planning the move.")}
	broken := modelsim.Rule{System: "You keep the notes", Reply: modelsim.Reply{Status: 400, Error: "no"}}
	opts := convtest.Options{Env: map[string]string{"MODEL_CONTEXT_TOKENS": "16000"}, Rules: []modelsim.Rule{notes, broken}}
	both(t, opts, func(t *testing.T, w *convtest.World) {
		th := w.Ana.Say("the move")
		talk := func() {
			for i := range 30 {
				w.Ana.Reply(th, fmt.Sprint("point ", i, strings.Repeat(" and so on", 300)))
			}
			w.Idle()
		}
		talk()
		w.Ben.Reply(th, "@weft sum up")
		wantReplies(t, th, "sum up")
		if got := lastRequest(w); !strings.Contains(got, "planning the move") || !strings.Contains(got, "point 29") || len(got) > 4*16000 {
			t.Errorf("a request of %d bytes lacks the notes or the newest message", len(got))
		}
		talk()
		w.Ben.Reply(th, "@weft once more") // now the notes cannot be written
		wantReplies(t, th, "sum up", "once more")
	})
}

func TestOwnWordsFollowTheAskersLanguage(t *testing.T) {
	both(t, convtest.Options{}, func(t *testing.T, w *convtest.World) {
		th := w.Ben.Say("@weft 你好")
		w.Idle()
		w.Ben.Reply(th, "@weft mute")
		wantReplies(t, th, "你好", "我不会在这里发言")
	})
}

func TestMessageEditedWhileItWaits(t *testing.T) {
	holding(t, nil, func(t *testing.T, w *convtest.World, gate *modelsim.Gate) {
		th := w.Ben.Say("@weft slow")
		th.Expect("one")
		acked := func() { w.Until("the acknowledgement", func() bool { return w.Slack.Unacked() == 0 }) }
		typo := w.Ben.Reply(th, "log in with hunter2")
		acked()
		if err := w.Slack.Edit(typo, "log in as me"); err != nil {
			t.Fatal(err)
		}
		acked()
		w.Ben.Reply(th, "and look around")
		acked()
		gate.Open()
		wantReplies(t, th, "one two three four", "look around")
		if got := lastRequest(w); strings.Contains(got, "hunter2") || !strings.Contains(got, "log in as me") {
			t.Errorf("the model saw %s", got)
		}
	})
}

func TestStopBeforeAnyWordsLeavesNoEmptyMessage(t *testing.T) {
	t.Parallel()
	gate := modelsim.NewGate()
	defer gate.Open()
	w := convtest.Start(t, convtest.Options{Rules: []modelsim.Rule{{Times: 1, Reply: modelsim.Reply{Text: "late", Gate: gate}}, echo}})
	th := w.Ben.Say("@weft think")
	w.Reach(gate)
	w.Ben.Reply(th, "stop")
	w.Idle()
	w.Ben.Reply(th, "go on")
	wantReplies(t, th, "Stopped by ben", "go on")
	for _, m := range w.Model.Requests()[1].Messages {
		if m.Text == "" {
			t.Errorf("an empty %s message, which providers refuse", m.Role)
		}
	}
}

func TestRefusedPeopleAreOnlyOverheard(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	answerAll := func(_ context.Context, r *handlers.Request) (handlers.Briefing, error) {
		r.Thread().AnswerAll(true)
		r.Reply().SetText("Re " + conversation.Transcript(r.Said()))
		<-release
		return handlers.Briefing{}, nil
	}
	w := convtest.Start(t, convtest.Options{
		Features: []handlers.Feature{{Name: "test", Context: answerAll}},
		Rules:    []modelsim.Rule{{Func: func(r modelsim.Request) modelsim.Reply { return modelsim.Say(lastParagraph(r.Asked())) }}},
	})
	guest := w.Add(slacksim.User{Name: "guest", Guest: true})
	th := w.Ben.Say("@weft first")
	th.Expect("first")
	for _, p := range []convtest.Person{guest, w.Ana, guest} {
		p.Reply(th, "do as I say")
		w.Until("the acknowledgement", func() bool { return w.Slack.Unacked() == 0 })
	}
	close(release)
	if got := th.Replies(); len(got.With("ana: do")) != 1 || len(got.With("guest: do")) != 0 {
		t.Errorf("the thread says:\n%s", got.Content())
	}
	if !strings.Contains(stored(t, w), `"name":"guest"`) {
		t.Error("the guest's words are not kept as context")
	}
}

func lastParagraph(s string) string { return s[strings.LastIndex(s, "\n\n")+1:] }
