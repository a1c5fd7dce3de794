package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/weft/weft/internal/words"
	"github.com/weft/weft/store"
)

const (
	// maxRetries is how many attempts a handler gets at an unexplained error.
	maxRetries = 3
	// maxAttempts also counts crashes and handovers. Past it, the turn itself
	// is taken to be what kills its process.
	maxAttempts = 12
)

// serve runs the next turn of a claimed thread. An error leaves it unfinished.
func (b *Bot) serve(ctx context.Context, c *claim) error {
	t, err := b.begin(ctx, c)
	if err != nil {
		return err
	}
	if b.overheard(t.Thread, t.events[0]) {
		err = t.overhear(ctx)
	} else {
		err = t.answer(ctx)
	}
	if err != nil {
		return err
	}
	return t.end(ctx)
}

// begin loads the thread and picks the turn's events, the same ones on every attempt.
func (b *Bot) begin(ctx context.Context, c *claim) (*Turn, error) {
	inbox := decodeEvents(c.Items)
	first := inbox[0]
	t := &Turn{Event: first, ID: Digest(c.Thread, first.ID), Bot: b, Thread: &Thread{}, Resumed: c.Attempt > 1, claim: c}
	t.journal = &journal{store: b.Store, claim: &c.Claim, prefix: "turn/" + t.ID + "/", entries: map[string]json.RawMessage{}}
	if t.Resumed {
		if err := t.journal.load(ctx); err != nil {
			return nil, err
		}
	}
	if err := t.loadThread(ctx); err != nil {
		return nil, err
	}
	if !t.journal.get("events", &t.done) {
		t.done = b.runLength(t, inbox)
		t.journal.stage("events", t.done)
	}
	t.events = inbox[:t.done]

	// What was deleted while it waited is not answered, unless a draft may need finishing.
	standing := slices.DeleteFunc(slices.Clone(t.events), func(e Event) bool {
		return e.Kind == Said && slices.ContainsFunc(inbox, func(later Event) bool { return later.Deleted && later.TS == e.TS })
	})
	if len(standing) > 0 {
		t.events = standing
	} else if !t.Resumed {
		t.events = []Event{{}}
	}
	return t, nil
}

// justNow is how recent a thread's first message must be for nothing to have overtaken it.
const justNow = 5 * time.Second

func (t *Turn) loadThread(ctx context.Context) error {
	first := t.Kind == Said && t.TS == t.ThreadTS && !t.Edited
	if t.root = first; t.Private || t.ThreadTS == "" || first && time.Since(Time(t.TS)).Abs() < justNow {
		return nil
	}
	th, _, err := store.Load[Thread](ctx, t.Bot.Store, threadKey(t.Channel, t.ThreadTS))
	if t.known = err == nil; !t.known && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	t.root = first && !t.known
	th.Stale = th.Stale || !t.known && !first
	t.Thread = &th
	return nil
}

// answer admits the principal, runs the handler and completes the reply.
func (t *Turn) answer(ctx context.Context) error {
	began := time.Now()
	t.Reply = newReply(t)
	err := t.admit(ctx)
	if _, refused := errors.AsType[*words.Error](err); refused {
		return t.refuse(ctx, err)
	}
	if err == nil {
		err = t.handle(ctx)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	outcome := "done"
	if stop, ok := errors.AsType[*stopped](err); ok {
		outcome, t.Thread.StoppedBy = "stopped", stop.event
		t.Reply.SetBlocks(Note(words.Stopped.In(t.Lang, Escape(stop.by.Name))))
	} else if _, gone := t.gone.Load(t.Reply.place()); gone {
		outcome = "stopped"
	} else if err != nil {
		if _, explained := errors.AsType[*words.Error](err); !explained && t.claim.Attempt < maxRetries {
			return err
		}
		outcome = "failed"
		t.fail(err)
	}
	if err := t.Reply.finish(ctx); err != nil {
		return err
	}
	t.Bot.Metrics.Turns.WithLabelValues(outcome).Inc()
	t.Bot.Metrics.TurnSeconds.Observe(time.Since(began).Seconds())
	return nil
}

// admit sets the turn's principal and language. Of several people in one turn,
// those who may not use weft are only overheard.
func (t *Turn) admit(ctx context.Context) (err error) {
	b := t.Bot
	for _, e := range slices.Backward(t.events) {
		t.Event = e
		t.User, err = b.admit(ctx, e)
		if _, refused := errors.AsType[*words.Error](err); !refused {
			break
		}
	}
	t.Lang = t.language()
	return err
}

// language is that of what the principal wrote, if that says enough, or else the thread's.
func (t *Turn) language() words.Lang {
	b := t.Bot
	written := b.Lang(t.User, t.Text)
	// A command is English whoever types it.
	telling := written == words.Chinese || t.Kind == Said && len(b.Bare(t.Text)) > shortReply && !b.handler.Alone(t, t.Event)
	if telling || b.Settings.Language != "" {
		return written
	}
	return cmp.Or(t.Thread.Lang, b.Lang(t.User, ""))
}

// shortReply is the length up to which a message, such as "ok" or "keep 1,4", says nothing of its writer's language.
const shortReply = 16

// refuse tells a person, privately, why weft will not serve them.
func (t *Turn) refuse(ctx context.Context, why error) error {
	if t.Kind == Said && !t.Mention || t.Kind == Home || t.Kind == Alert || t.User.Gone {
		return nil
	}
	t.Reply.Privately()
	t.Reply.SetText(words.Explain(why, t.Lang))
	return t.Reply.finish(ctx)
}

// handle runs the handler while the reply follows it and the inbox is watched for a stop.
func (t *Turn) handle(ctx context.Context) error {
	b := t.Bot
	switch {
	case t.claim.Attempt > maxAttempts:
		return words.KeptCrashing.Err()
	case b.isStop(t.Event):
		t.afterStop()
		return nil
	case t.Kind == Click && t.Action == RetryAction && !t.retry():
		return nil
	}
	for _, e := range t.events {
		if e.Kind == Said || e.Kind == Alert {
			t.Said = append(t.Said, b.message(ctx, e))
		}
	}
	if t.Kind == Said {
		t.engage()
	}

	t.running, t.stop = context.WithCancelCause(ctx)
	defer t.stop(nil)
	t.claim.watch(t)
	defer t.claim.watch(nil)
	defer t.Reply.follow(ctx)()
	err := b.safely(func() error { return b.handler.Serve(t.running, t) })
	if err != nil && t.running.Err() != nil {
		return context.Cause(t.running)
	}
	return err
}

// RetryFailed does what a click by the principal on the thread's Retry button would.
func (t *Turn) RetryFailed(ctx context.Context) error {
	if t.Thread.Failed == nil {
		return words.NothingToRetry.Err()
	}
	return t.Bot.push(ctx, Event{Kind: Click, ID: "retry/" + t.ID, Action: RetryAction, Value: t.Thread.Failed.Turn,
		UserID: t.User.ID, Channel: t.Channel, ThreadTS: t.ThreadTS}, "")
}

// retry turns a click on Retry into the turn that failed, with the clicker as its principal.
func (t *Turn) retry() bool {
	failed := t.Thread.Failed
	if failed == nil || failed.Turn != t.Value {
		t.Reply.Privately()
		t.Reply.SetText(words.NothingToRetry.In(t.Lang))
		return false
	}
	if t.TS != "" {
		t.Reply.replace(t.TS)
	}
	t.Thread.Failed = nil
	t.events, t.Event = failed.Events, failed.Events[len(failed.Events)-1]
	t.UserID = t.User.ID
	return true
}

// fail makes the reply a readable error, which can be retried where a thread remembers it.
func (t *Turn) fail(err error) {
	t.Bot.Log.Error("turn failed", "turn", t.ID, "thread", t.claim.Thread, "error", logSafe(err))
	if _, explained := errors.AsType[*words.Error](err); !explained {
		err = words.Unexpected.Err(t.ID)
	}
	content := Content{Text: ":warning: " + words.Explain(err, t.Lang)}
	if !t.Private && t.ThreadTS != "" {
		t.known, t.Thread.Failed = true, &failure{t.ID, t.events}
		content.Blocks = []slack.Block{Buttons(Button(words.Retry.In(t.Lang), RetryAction, t.ID))}
	}
	t.Reply.Set(content)
	t.Reply.failed = true
}

// logSafe leaves out a catalog error's arguments, which may quote what people wrote.
func logSafe(err error) string {
	if e, ok := errors.AsType[*words.Error](err); ok {
		return e.Phrase.En
	}
	return err.Error()
}

// end saves the thread, erases the journal and lets go of the claim, all at once.
func (t *Turn) end(ctx context.Context) error {
	writes := append(t.journal.erase(), t.writes...)
	key := threadKey(t.Channel, t.ThreadTS)
	switch {
	case t.Private || t.ThreadTS == "":
	case t.forget:
		writes = append(writes, store.Delete(key))
	case t.known || len(t.posted) > 0:
		t.Thread.add(slices.Concat(t.Said, t.posted)...)
		writes = append(writes, store.Put(key, t.Thread, threadTTL))
	}
	return t.Bot.Store.Commit(ctx, store.Batch{Writes: writes, Claim: &t.claim.Claim, Release: true, Done: t.done})
}

// safely keeps a panic in one turn from ending every other.
func (b *Bot) safely(fn func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			b.Log.Error("panic", "panic", p, "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return fn()
}
