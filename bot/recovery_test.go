package bot_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
	"github.com/weft/weft/store"
)

var shortLease = map[string]string{"CLAIM_LEASE": "2s"}

func TestKilledTurnResumesOnTheSameMessage(t *testing.T) {
	holding(t, shortLease, func(t *testing.T, w *convtest.World, gate *modelsim.Gate) {
		th := w.Ben.Say("@weft slow")
		draft := th.Expect("one")
		w.Kill()
		gate.Open()
		w.StartBot()
		th.Expect("four")
		w.Ben.Reply(th, "and then?")
		wantReplies(t, th, "one two three four", "and then?")
		if th.Replies()[0].TS != draft.TS {
			t.Error("the answer left its message")
		}
		if all := stored(t, w); strings.Contains(all, "turn/") {
			t.Errorf("a journal is left:\n%s", all)
		}
	})
}

// The bot dies after Slack has acted on a call, and before it hears so.
func TestKilledDuringACall(t *testing.T) {
	t.Parallel()
	for name, faults := range map[string][]slacksim.Fault{
		"first post":  {{Method: "chat.postMessage"}},
		"final edit":  {{Method: "chat.update", Match: "four"}},
		"second post": {{Method: "chat.postMessage", Match: "four"}, {Method: "chat.update", Error: "edit_window_closed"}},
		"delete":      {{Method: "chat.delete"}, {Method: "chat.update", Error: "edit_window_closed"}},
	} {
		t.Run(name, func(t *testing.T) {
			holding(t, shortLease, func(t *testing.T, w *convtest.World, gate *modelsim.Gate) {
				killed := make(chan struct{})
				fatal, victim := faults[0], w.Bot
				fatal.Apply, fatal.Hook = true, func() { victim.App.Abort(); close(killed) }
				w.Slack.Inject(fatal)
				for _, f := range faults[1:] {
					f.Match = "four"
					w.Slack.Inject(f)
				}
				th := w.Ben.Say("@weft slow")
				th.Expect("one")
				gate.Open()
				<-killed
				w.Restart()
				wantReplies(t, th, "one two three four")
			})
		})
	}
}

func TestShutdownHandsOver(t *testing.T) {
	holding(t, map[string]string{"SHUTDOWN_GRACE": "10ms", "CLAIM_LEASE": "1h"}, func(t *testing.T, w *convtest.World, gate *modelsim.Gate) {
		th := w.Ben.Say("@weft slow")
		th.Expect("one")
		w.Ana.Reply(th, "@weft queued")
		w.Until("the acknowledgement", func() bool { return w.Slack.Unacked() == 0 })
		w.Stop()
		w.Chen.Reply(th, "@weft meanwhile")
		gate.Open()
		w.StartBot()
		wantReplies(t, th, "one two three four", "queued", "meanwhile")
	})
}

func TestShutdownFinishes(t *testing.T) {
	holding(t, nil, func(t *testing.T, w *convtest.World, gate *modelsim.Gate) {
		th := w.Ben.Say("@weft slow")
		th.Expect("one")
		stopped := make(chan error)
		go func() { stopped <- w.Bot.Stop() }()
		w.Until("the sockets to close", func() bool { return w.Slack.Sockets() == 0 })
		gate.Open()
		if err := <-stopped; err != nil {
			t.Fatal(err)
		}
		th.Expect("one two three four")
	})
}

func TestFailureBecomesAnErrorWithRetry(t *testing.T) {
	cut := modelsim.Rule{Times: 1, Reply: modelsim.Reply{Text: "half an", Pace: 30 * time.Millisecond, CutOff: true}}
	both(t, convtest.Options{Rules: []modelsim.Rule{cut}, Env: map[string]string{"MODEL_RETRIES": "0"}}, func(t *testing.T, w *convtest.World) {
		th := w.Ben.Say("@weft please")
		wantReplies(t, th, "broke off")
		failure := th.Expect("[Retry]")
		w.Ben.ClickOn(failure, "Retry")
		wantReplies(t, th, "Re ben: @weft please")
		if n := strings.Count(lastRequest(w), "@weft please"); n != 1 {
			t.Errorf("the model was asked %d times over", n)
		}
		w.Ben.ClickOn(failure, "Retry")
		w.Ben.Told("retried already")
	})
}

func TestUnexplainedFailureEnds(t *testing.T) {
	both(t, convtest.Options{}, func(t *testing.T, w *convtest.World) {
		th := w.Ana.Say("earlier")
		w.Slack.Inject(slacksim.Fault{Method: "conversations.replies", Error: "missing_scope", Times: slacksim.Always})
		w.Ben.Reply(th, "@weft read this")
		wantReplies(t, th, "Something went wrong")
		w.Slack.Heal()
		w.Ben.Click("Retry")
		wantReplies(t, th, "read this")
	})
}

func TestCatchUp(t *testing.T) {
	both(t, convtest.Options{Stopped: true, Quirks: slacksim.Quirks{DropEvents: true}}, func(t *testing.T, w *convtest.World) {
		heard := func() time.Time {
			at, _, _ := store.Load[time.Time](t.Context(), w.Store, "slack/heard")
			return at
		}
		w.Advance(-3 * time.Hour)
		old := w.Ben.Say("@weft from before the first start")
		w.Advance(3 * time.Hour)
		w.StartBot()
		answered, other := w.Ben.Say("@weft answered"), w.Ana.Say("a discussion")
		w.Idle()
		w.Until("the first heartbeat", func() bool { return !heard().IsZero() })
		w.Stop()

		missed, dm := w.Chen.Say("@weft missed"), w.Chen.DM("missed too")
		w.Ben.Reply(answered, "follow-up")
		w.Ben.Reply(other, "@weft join us")
		outage := time.Now().Add(-time.Hour)
		if err := store.Apply(t.Context(), w.Store, store.Put("slack/heard", outage, 0)); err != nil {
			t.Fatal(err)
		}
		w.StartBot()
		w.StartBot()
		w.Until("the catch-up", func() bool { return heard().After(outage) })
		wantReplies(t, old)
		wantReplies(t, answered, "answered", "follow-up")
		wantReplies(t, other, "join us")
		wantReplies(t, missed, "missed")
		wantReplies(t, dm, "missed too")
	})
}

func TestRetrySurvivesAnotherMessagesEdit(t *testing.T) {
	refused := modelsim.Rule{Times: 1, Reply: modelsim.Reply{Status: 400, Error: "no"}}
	both(t, convtest.Options{Rules: []modelsim.Rule{refused}}, func(t *testing.T, w *convtest.World) {
		th := w.Ana.Say("a plan")
		w.Ben.Reply(th, "@weft please")
		wantReplies(t, th, "[Retry]")
		if err := w.Slack.Edit(th.TS, "the plan"); err != nil {
			t.Fatal(err)
		}
		w.Idle()
		w.Ben.Click("Retry")
		wantReplies(t, th, "Re ben: @weft please")
	})
}

func TestRetryAfterAnEditReadsWhatWasSaidSinceTheError(t *testing.T) {
	refused := modelsim.Rule{Times: 1, Reply: modelsim.Reply{Status: 400, Error: "no"}}
	both(t, convtest.Options{Rules: []modelsim.Rule{refused}}, func(t *testing.T, w *convtest.World) {
		th := w.Ben.Say("@weft what is wrong?")
		wantReplies(t, th, "[Retry]")
		w.Ana.Reply(th, "it began at noon")
		if err := w.Slack.Edit(th.TS, w.Slack.Encode("@weft what is wrong with checkout?")); err != nil {
			t.Fatal(err)
		}
		w.Idle()
		w.Ben.Click("Retry")
		wantReplies(t, th, "with checkout?")
		if got := lastRequest(w); !strings.Contains(got, "it began at noon") || strings.Contains(got, "HTTP 400") {
			t.Errorf("the model saw %s", got)
		}
	})
}

func TestResumedJobKeepsItsPartner(t *testing.T) {
	report := func(_ context.Context, r *handlers.Request) error {
		r.Reply().SetText(strings.Repeat("All is well.\n\n", 1000) + "The end.")
		return nil
	}
	feature := handlers.Feature{Name: "test", Jobs: map[string]handlers.Func{"report": report}}
	both(t, convtest.Options{Features: []handlers.Feature{feature}}, func(t *testing.T, w *convtest.World) {
		w.Slack.Inject(slacksim.Fault{Method: "chat.postMessage", Match: "The end", Error: "token_expired"})
		if err := w.Bot.App.Bot.Enqueue(t.Context(), bot.Event{ID: "1", Action: "report", UserID: w.Ben.ID, Channel: convtest.General}); err != nil {
			t.Fatal(err)
		}
		th := w.Thread(w.Expect("The end"))
		w.Idle()
		w.Ben.Reply(th, "why?")
		wantReplies(t, th, "The end", "why?")
	})
}

func TestFollowUpThatOvertakesItsMention(t *testing.T) {
	both(t, convtest.Options{Stopped: true, Quirks: slacksim.Quirks{DropEvents: true}}, func(t *testing.T, w *convtest.World) {
		w.Advance(-time.Minute)
		th := w.Ben.Say("@weft resent")
		w.Advance(time.Minute)
		w.StartBot()
		w.Ben.Reply(th, "sent later")
		wantReplies(t, th)
		w.Slack.Redeliver(th.TS)
		wantReplies(t, th, "resent", "sent later")
	})
}
