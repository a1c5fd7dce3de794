package bot

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/store"
)

// maxRetries is how many attempts a handler gets at an unexplained error.
const maxRetries = 3

// serve does the next piece of work of a claimed inbox. An error leaves it unfinished.
func (b *Bot) serve(ctx context.Context, c *claim, first Event) (err error) {
	if first.Background {
		ctx = slackapi.Background(ctx)
	}
	switch {
	case first.Kind == kindTidy:
		err = b.tidy(ctx, first)
	case first.isCatchUp():
		err = b.catchUp(ctx, first)
	default:
		return b.runTurn(ctx, c)
	}
	if err != nil {
		return err
	}
	return b.Store.Commit(ctx, store.Batch{Claim: &c.Claim, Release: true, Done: 1})
}

func (b *Bot) runTurn(ctx context.Context, c *claim) error {
	t, err := b.begin(ctx, c, decodeEvents(c.Items))
	if err != nil {
		return err
	}
	// Slack may have delivered what follows a late first mention before it, when
	// the thread was still none of weft's business.
	overtaken := t.event.Late && !t.known
	if t.listening {
		err = t.overhear(ctx)
	} else if err = t.answer(ctx); err == nil && overtaken && t.known {
		err = b.catchUpInThread(ctx, t.event, t.event.TS)
	}
	if err != nil {
		return err
	}
	return t.end(ctx)
}

// answer admits the principal, runs the handler and completes the reply.
func (t *Turn) answer(ctx context.Context) error {
	began := time.Now()
	release, err := t.isolate(ctx)
	if err != nil {
		return err
	}
	defer release()
	t.reply = newReply(t)
	t.delivery = newDelivery(t)
	err = t.admit(ctx)
	if i18n.IsUserError(err) {
		return t.refuse(ctx, err)
	}
	if err == nil {
		defer t.showInPanel(ctx)()
		err = t.handle(ctx)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	outcome, err := t.conclude(ctx, err)
	if err != nil {
		return err
	}
	if err := t.settleLateWords(ctx, outcome == "stopped"); err != nil {
		return err
	}
	if err := t.delivery.finish(ctx); err != nil {
		return err
	}
	t.noteReply(ctx, outcome == "failed")
	t.uploadWaiting(ctx)
	t.passOnPosts(ctx)
	t.bot.Metrics.Turns.WithLabelValues(outcome).Inc()
	t.bot.Metrics.TurnSeconds.Observe(time.Since(began).Seconds())
	return nil
}

// conclude makes the reply say how the handler ended, and names the outcome.
// After an error of its own, the turn is to be run again.
func (t *Turn) conclude(ctx context.Context, result error) (outcome string, _ error) {
	if stop, ok := errors.AsType[*stopped](result); ok {
		t.Thread().change(func(r *threadRecord) { r.StoppedBy = stop.event }) // lookForStop may still be reading it
		t.AtEnd(t.ifStopped...)
		t.reply.SetBlocks(slackfmt.Note(msgStopped.In(t.lang, slackfmt.Escape(stop.by.Name))))
		return "stopped", nil
	}
	if _, gone := t.gone.Load(t.place()); gone {
		return "stopped", nil
	}
	if result == nil {
		return "done", nil
	}
	if !i18n.IsUserError(result) && t.mayRetry(ctx) {
		return "", result
	}
	if kept, err := t.delivery.keepEarlierAnswer(ctx); kept || err != nil {
		t.thread.invalidate() // only Slack has the answer's words
		return "done", err
	}
	t.fail(ctx, result)
	return "failed", nil
}

// handle runs the handler while the reply follows it and the inbox is watched for a stop.
func (t *Turn) handle(ctx context.Context) error {
	b := t.bot
	switch {
	case t.withdrawn:
		return nil
	case b.isStop(t.event):
		t.afterStop()
		return nil
	case t.event.Action == RetryAction:
		if ok, err := t.retry(ctx); !ok {
			return err
		}
	}
	for _, e := range t.events {
		if e.Kind == KindMessage || e.Kind == KindAlert {
			t.said = append(t.said, b.message(ctx, e))
		}
	}
	if t.event.Kind == KindMessage {
		t.engage()
	}
	if t.runs > maxRuns {
		return msgKeptCrashing.Err()
	}

	t.running, t.stop = context.WithCancelCause(ctx)
	defer t.stop(nil)
	t.claim.watch(t)
	defer t.claim.watch(nil)
	defer t.delivery.follow(ctx)()
	err := b.safely(func() error { return b.handler.Serve(t.running, t) })
	if err != nil && t.running.Err() != nil {
		return context.Cause(t.running)
	}
	return err
}

// end saves the thread, erases the journal and lets go of the claim, all at once.
func (t *Turn) end(ctx context.Context) error {
	writes := append(t.journal.erase(), t.writes...)
	key := threadKey(t.event.Channel, t.event.ThreadTS)
	switch {
	case t.Destination() != InThread, t.event.Beside:
	case t.forget:
		writes = append(writes, store.Delete(key))
	case t.known || len(t.posted) > 0:
		t.thread.add(slices.Concat(t.said, t.posted)...)
		save := store.Put(key, t.thread, threadTTL)
		if t.root && !t.thread.Stale {
			save.If = store.Absent
		}
		writes = append(writes, save)
	}
	err := t.bot.Store.Commit(ctx, store.Batch{Writes: writes, Claim: &t.claim.Claim, Release: true, Done: t.done})
	if errors.Is(err, store.ErrConflict) && !t.thread.Stale {
		// Slack delivered a reply before its root, so the root is not all that has been said.
		t.thread.invalidate()
		return t.end(ctx)
	}
	return err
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
