package approval_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
	"github.com/weft/weft/internal/testkit/storetest"
	"github.com/weft/weft/store"
)

// A service is a world whose brain can propose to restart something.
type service struct {
	*convtest.World
	t    *testing.T
	runs atomic.Int32
	// during, if set, is what a restart does.
	during func(context.Context) error
}

// outage fails the model once, just after it has proposed.
var outage = modelsim.Rule{After: "restart", Times: 1, Reply: modelsim.Reply{Status: 401, Error: "bad key"}}

func echoLast(r modelsim.Request) modelsim.Reply { return modelsim.Say("Told: " + r.Last().Text) }

func newService(t *testing.T, first ...modelsim.Rule) *service {
	t.Parallel()
	s := &service{t: t}
	restart := agent.Tool{
		Name: "restart",
		Propose: func(_ context.Context, args json.RawMessage) (*agent.Proposal, error) {
			return &agent.Proposal{Summary: "restart " + string(args)}, nil
		},
		Run: func(ctx context.Context, _ json.RawMessage) (agent.Result, error) {
			s.runs.Add(1)
			if s.during != nil {
				return agent.Result{Text: "restarted"}, s.during(ctx)
			}
			return agent.Result{Text: "restarted"}, nil
		},
	}
	s.World = convtest.Start(t, convtest.Options{
		Env:      map[string]string{"CLAIM_LEASE": "2s"},
		Features: []handlers.Feature{{Name: "test", Tools: func(*handlers.Request) []agent.Tool { return []agent.Tool{restart} }}},
		Rules: append(first,
			modelsim.Rule{After: "restart", Func: echoLast},
			modelsim.Rule{Last: "approved this call", Reply: modelsim.Say("It is back.")},
			modelsim.Rule{Last: "go through", Func: echoLast},
			modelsim.Rule{Reply: modelsim.Use("restart", `{"unit":"nginx"}`)}),
	})
	return s
}

func (s *service) wantRuns(want int32) {
	s.t.Helper()
	s.Idle()
	if got := s.runs.Load(); got != want {
		s.t.Errorf("it ran %d times, want %d", got, want)
	}
}

// approveAll has an admin click every card that was ever offered.
func (s *service) approveAll(cards ...slacksim.Message) {
	for _, card := range append(cards, s.Posted().With("[Approve]")...) {
		s.Ana.ClickOn(card, "Approve")
		s.Idle()
	}
}

func wantReplies(t *testing.T, th convtest.Thread, n int, texts ...string) convtest.Messages {
	t.Helper()
	found := th.Replies().With(texts...)
	if len(found) != n {
		t.Fatalf("%d replies with %q, want %d", len(found), texts, n)
	}
	return found
}

func TestARetryMakesNoSecondCard(t *testing.T) {
	s := newService(t, outage)
	th := s.Ben.Say("@weft restart nginx")
	s.Ben.Click("Retry")
	wantReplies(t, th, 1, "asks to run")
	s.approveAll()
	s.wantRuns(1)
}

func TestARetryThatWordsTheCallAnewReplacesItsCard(t *testing.T) {
	s := newService(t, outage, modelsim.Rule{Last: "restart nginx", Times: 1, Reply: modelsim.Use("restart", `{"unit":"nginx.service"}`)})
	th := s.Ben.Say("@weft restart nginx")
	first := wantReplies(t, th, 1, "[Approve]")[0]
	s.Ben.Click("Retry")
	wantReplies(t, th, 1, "[Approve]")
	s.approveAll(first)
	s.wantRuns(1)
}

func TestARetryAfterTheApprovalRunsNothing(t *testing.T) {
	s := newService(t, outage)
	th := s.Ben.Say("@weft restart nginx")
	failure := wantReplies(t, th, 1, "[Retry]")[0]
	s.approveAll()
	wantReplies(t, th, 0, "[Retry]") // the answer to the approval has overtaken it
	s.Ben.ClickOn(failure, "Retry")
	s.approveAll()
	s.wantRuns(1)
}

func TestARetryGoesOnceItsScheduleIsMade(t *testing.T) {
	s := newService(t,
		modelsim.Rule{After: "schedule_task", Reply: outage.Reply},
		modelsim.Rule{Reply: modelsim.Use("schedule_task", `{"cron": "@daily", "prompt": "check the disks"}`)})
	th := s.Ben.Say("@weft check the disks daily")
	wantReplies(t, th, 1, "[Retry]")
	s.Ben.Click("Schedule")
	wantReplies(t, th, 1, "is set")
	wantReplies(t, th, 0, "[Retry]")
}

func TestARetryIsToldWhichCardItHasReplaced(t *testing.T) {
	s := newService(t, outage,
		modelsim.Rule{Last: "waiting for approval", Times: 1, Reply: modelsim.Use("restart", `{"unit":"worker"}`)},
		modelsim.Rule{Last: `restart {"unit":"nginx"}`, Times: 1, Reply: modelsim.Use("restart", `{"unit":"nginx"}`)})
	s.Ben.Say("@weft restart nginx and the worker")
	s.Ben.Click("Retry")
	s.approveAll()
	s.wantRuns(2)
}

func TestTheAskerStaysWhoeverClicksRetry(t *testing.T) {
	s := newService(t, modelsim.Rule{Times: 1, Reply: outage.Reply})
	th := s.Ben.Say("@weft restart nginx")
	s.Chen.Click("Retry")
	wantReplies(t, th, 1, "ben asks to run")
}

func TestWhatBecameOfARequestReachesTheAskerAndTheModel(t *testing.T) {
	for name, c := range map[string]struct {
		end              func(*service)
		toAsker, toModel string
	}{
		"denial":     {func(s *service) { s.Ana.Click("Deny") }, "ana denied the request", "State: denied"},
		"withdrawal": {func(s *service) { s.Ben.Click("Deny") }, "ben withdrew the request", "State: withdrawn"},
		"expiry":     {func(s *service) { s.Advance(25 * time.Hour) }, "Nobody approved", "State: expired"},
		"failure": {func(s *service) {
			s.during = func(context.Context) error { return errors.New("no such unit") }
			s.Ana.Click("Approve")
		}, "but it failed", "no such unit"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newService(t)
			th := s.Ben.Say("@weft restart nginx")
			s.Idle()
			c.end(s)
			th.Expect(c.toAsker)
			s.Idle()
			s.Restart()
			s.Ben.Reply(th, "@weft did it go through?")
			th.Expect("go through", c.toModel)
			if cards := s.Posted().With("[Approve]"); len(cards) > 0 {
				t.Errorf("cards still wait:\n%s", cards.Content())
			}
		})
	}
}

func TestAResultArrivesThoughTheAskerHasReachedTheirCap(t *testing.T) {
	s := newService(t)
	s.during = func(context.Context) error { return errors.New("no such unit") }
	th := s.Ben.Say("@weft restart nginx")
	s.Idle()
	s.Stop()
	s.Env["DAILY_TOKENS_PER_PERSON"] = "1"
	s.StartBot()
	s.Ana.Click("Approve")
	wantReplies(t, th, 1, "DAILY_TOKENS_PER_PERSON")
	wantReplies(t, th, 1, "no such unit")
}

// hold makes a restart wait until the returned function is called.
func (s *service) hold() (release func()) {
	released := make(chan struct{})
	s.during = func(ctx context.Context) error {
		select {
		case <-released:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return func() { close(released) }
}

func (s *service) approveAndAwaitStart() convtest.Thread {
	th := s.Ben.Say("@weft restart nginx")
	s.Idle()
	s.Ana.Click("Approve")
	s.Until("the restart to begin", func() bool { return s.runs.Load() == 1 })
	return th
}

func TestABystanderCannotStopAnApprovedCall(t *testing.T) {
	s := newService(t)
	release := s.hold()
	th := s.approveAndAwaitStart()
	s.Chen.Click("Stop")
	s.Chen.Told("")
	release()
	wantReplies(t, th, 1, "and done")
}

func TestTheAskerCanStopAnApprovedCall(t *testing.T) {
	s := newService(t)
	s.hold()
	th := s.approveAndAwaitStart()
	s.Ben.Reply(th, "stop")
	wantReplies(t, th, 1, "; outcome unknown")
}

// queueApproved leaves an approved request waiting behind another turn of its thread.
func queueApproved(t *testing.T) (s *service, th convtest.Thread, open func()) {
	gate := modelsim.NewGate()
	s = newService(t, modelsim.Rule{Last: "take your time", Reply: modelsim.Reply{Text: "Slowly.", Gate: gate}})
	th = s.Ben.Say("@weft restart nginx")
	card := wantReplies(t, th, 1, "[Approve]")[0]
	s.Ana.Reply(th, "@weft take your time")
	s.Reach(gate)
	s.Ana.ClickOn(card, "Approve")
	th.Expect("under way")
	return s, th, gate.Open
}

func TestARestoreRunsNothingWithoutANewClick(t *testing.T) {
	s, th, open := queueApproved(t)
	var backup bytes.Buffer
	if _, err := store.Backup(t.Context(), s.Store, &backup); err != nil {
		t.Fatal(err)
	}
	open()
	s.wantRuns(1)
	s.Stop()

	s.loseStore()
	if _, err := store.Restore(t.Context(), s.Store, bytes.NewReader(backup.Bytes()), store.Abort); err != nil {
		t.Fatal(err)
	}
	s.StartBot()
	th.Expect("restored from a backup")
	s.wantRuns(1)
	s.Ana.ClickOn(wantReplies(t, th, 1, "[Approve]")[0], "Approve")
	s.wantRuns(2)
}

// loseStore leaves the world with an empty one.
func (s *service) loseStore() {
	if err := errors.Join(s.Store.Close(), os.Remove(filepath.Join(s.Dir(), "weft.db"))); err != nil {
		s.t.Fatal(err)
	}
	s.Store = storetest.OpenEnv(s.t, map[string]string{"DATA_DIR": s.Dir()})
}

func TestARequestEndsIfItsAskerLosesAccessBeforeItRuns(t *testing.T) {
	s, th, open := queueApproved(t)
	s.Slack.AddUser(slacksim.User{ID: s.Ben.ID, Name: "ben", Guest: true})
	s.Advance(3 * time.Minute)
	open()
	wantReplies(t, th, 0, "under way")
	wantReplies(t, th, 1, "may no longer use weft")
	s.wantRuns(0)
}

func TestACardInPrivateSaysWhoWillSeeIt(t *testing.T) {
	s := newService(t)
	secret := s.Slack.AddChannel(slacksim.Channel{Name: "secret", Kind: slacksim.Private, Members: []string{s.Ben.ID}})
	const warning = "even if they are not in this conversation"
	wantReplies(t, s.Ben.In(secret).Say("@weft restart nginx"), 1, "an admin", warning)
	if public := s.Ben.Say("@weft restart nginx").Replies().Content(); strings.Contains(public, warning) {
		t.Errorf("a public request has the warning:\n%s", public)
	}
}

func TestForgetWithdrawsTheCardsThatWait(t *testing.T) {
	s := newService(t)
	th := s.Ben.Say("@weft restart nginx")
	s.Idle()
	s.Ben.Reply(th, "@weft forget")
	if posted := s.Posted(); len(posted.With("Withdrawn by")) != 2 || len(posted.With("[Approve]")) != 0 {
		t.Errorf("want the thread's card and the admin's withdrawn:\n%s", posted.Content())
	}
}
