package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/slack-go/slack"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/internal/i18n"
)

// A failure is the thread's last turn that failed, kept for its Retry button.
type failure struct {
	Turn   string  `json:"turn"`
	Origin string  `json:"origin,omitempty"` // if that turn was itself a Retry
	Events []Event `json:"events"`
	// Notice is the message with the button.
	Notice Message `json:"notice,omitzero"`
	// Overtaken means that weft has answered since, and the button is gone.
	Overtaken bool `json:"overtaken,omitempty"`
}

func (f *failure) files() (files []slackapi.File) {
	if f == nil {
		return nil
	}
	for _, e := range f.Events {
		files = append(files, e.Files...)
	}
	return files
}

// revised returns the failure after an edit or deletion, or nil if that leaves nothing to retry.
func (f *failure) revised(change Event) *failure {
	if f == nil {
		return nil
	}
	f.Events = standing(f.Events, []Event{change})
	outdated := func(e Event) bool { return e.TS == change.TS && e.Kind != KindMessage }
	if len(f.Events) == 0 || slices.ContainsFunc(f.Events, outdated) {
		return nil
	}
	return f
}

// fail makes the reply a readable error, which can be retried where a thread remembers it.
func (t *Turn) fail(ctx context.Context, err error) {
	t.bot.Log.Error("turn failed", "turn", t.id, "thread", t.claim.Thread, "error", logSafe(err))
	if !i18n.IsUserError(err) {
		err = MsgUnexpected.Err(t.id)
	}
	content := slackfmt.Content{Text: ":warning: " + i18n.Explain(err, t.lang)}
	// A click on a private message runs beside the thread, and could not retry.
	if !t.reply.snapshot().private && t.event.ThreadTS != "" && !t.event.Beside {
		t.removeRetry(ctx)
		t.known = true
		t.thread.Failed = &failure{Turn: t.id, Origin: t.origin, Events: slices.Concat(t.events, t.takenIn)}
		content.Blocks = []slack.Block{slackfmt.Buttons(slackfmt.Button(msgRetry.In(t.lang), RetryAction, t.id))}
	}
	t.reply.Set(content)
}

// removeRetry takes the button off an earlier turn's error.
func (t *Turn) removeRetry(ctx context.Context) {
	failed := t.thread.Failed
	if failed == nil || failed.Overtaken {
		return
	}
	failed.Overtaken = true
	if failed.Notice.TS == "" {
		return
	}
	notice := slackapi.Ref{Channel: t.event.Channel, TS: failed.Notice.TS}
	if err := t.bot.removeButtons(ctx, notice, failed.Notice.Text); err != nil {
		t.bot.Log.Warn("Retry button not removed", "turn", t.id, "error", err) // a click on it is refused
	}
}

// noteReply records the finished reply: an answer in the conversation, and an error beside it.
func (t *Turn) noteReply(ctx context.Context, hasFailed bool) {
	m, inThread := t.delivery.answer()
	failed := t.thread.Failed
	switch {
	case !inThread:
	case !hasFailed:
		t.remember(m.TS, m.Text)
		if t.answered {
			t.removeRetry(ctx)
		}
	case failed != nil && failed.Turn == t.id:
		failed.Notice = m
	}
}

// RetryFailed runs the thread's last failed turn again after this one, even if its button is gone.
func (t *Turn) RetryFailed(ctx context.Context) error {
	failed := read(t.Thread(), func(r *threadRecord) *failure { return r.Failed })
	if failed == nil {
		return msgNothingToRetry.Err()
	}
	return t.bot.Enqueue(ctx, Event{
		ID: "retry/" + t.id, Action: RetryAction, Value: failed.Turn,
		UserID: t.user.ID, Channel: t.event.Channel, ThreadTS: t.event.ThreadTS,
	})
}

// retry makes this the turn that failed, with the same principal whoever clicked.
// If it cannot, it tells them why and reports false.
func (t *Turn) retry(ctx context.Context) (bool, error) {
	decline := func(why i18n.Phrase) (bool, error) {
		t.reply.Privately()
		t.reply.SetText(why.In(t.lang))
		return false, nil
	}
	failed := t.thread.Failed
	if failed == nil || failed.Turn != t.event.Value || failed.Overtaken && t.event.Kind == KindClick {
		return decline(msgNothingToRetry)
	}
	missed, err := t.missedChanges(ctx, failed.Events)
	if err != nil {
		return false, err
	}
	events := standing(failed.Events, missed)
	if len(events) == 0 {
		return decline(msgNothingToRetry)
	}
	asked := events[len(events)-1]
	if i := slices.IndexFunc(events, func(e Event) bool { return e.Kind != KindMessage }); i >= 0 {
		asked = events[i] // a job, and the messages are those that it took in
	}
	asker, err := t.admitEvent(ctx, asked)
	if i18n.IsUserError(err) {
		return decline(msgRetryAskerRefused)
	}
	if err != nil {
		return false, err
	}
	if notice := cmp.Or(t.event.TS, failed.Notice.TS); notice != "" {
		t.delivery.retire(notice)
	}
	t.thread.Failed = nil
	t.origin, t.events, t.event, t.user = cmp.Or(failed.Origin, failed.Turn), events, asked, asker
	t.lang = t.language()
	return true, nil
}

// logSafe leaves out a UserError's arguments, which may quote what people wrote.
func logSafe(err error) string {
	if e, ok := errors.AsType[*i18n.UserError](err); ok {
		return e.Phrase.En
	}
	return err.Error()
}

// mayRetry counts an unexplained failure, and reports whether the turn gets another
// attempt. One that cannot be counted is the store's outage, and no fault of the turn's.
func (t *Turn) mayRetry(ctx context.Context) bool {
	var failures int
	t.journal.get("failures", &failures)
	return t.journal.put(ctx, "failures", failures+1) != nil || failures+1 < maxRetries
}
