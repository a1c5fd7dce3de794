package approval

import (
	"context"
	"errors"
	"time"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/store"
)

// errUnsure is an Action's error if it may or may not have taken effect. Its result is then the reply.
var errUnsure = errors.New("the outcome is unknown")

const resumeNote = "[A person approved this call, which you proposed, and weft has now run it. Do not propose it again. " +
	"Tell the people in the thread what came of it, and do whatever is left of what they asked for.]\n"

// carryOut runs an approved request, at most once whatever happens, and reports on it.
func carryOut(ctx context.Context, r *handlers.Request) error {
	q, err := load(ctx, r.Bot().Store, r.Event().Value)
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	noteInThread(r, q.ID)
	refusal := q.admitAsker(ctx, r.Bot().Admit)
	if refusal != nil && !i18n.IsUserError(refusal) {
		return refusal
	}
	if q, err = runOnce(ctx, r, q, refusal); err != nil {
		return err
	}

	// A turn that is stopped is not resumed, so this is the cards' last chance.
	if err := showState(context.WithoutCancel(ctx), r, q); err != nil {
		return err
	}

	// An unknown outcome is never left to a model, which might try again.
	hasRun := refusal == nil && (q.State == done || q.State == failed)
	if hasRun && r.Action(q.Kind).Resume && q.ResultThread != "" {
		return q.resume(ctx, r)
	}
	r.Reply().Set(q.report(r, hasRun))
	r.Thread().NoteAnswer() // or a Retry of the turn that asked could propose it again in other words
	return ctx.Err()
}

// resume has the thread's agent carry on from the result. If it cannot, as at a
// daily cap, the result is posted as it is, since the call has run all the same.
func (q *request) resume(ctx context.Context, r *handlers.Request) error {
	failure := r.Answer(ctx, handlers.Task{Instruction: resumeNote + q.outcomeForModel(ctx, r.Bot(), resultTokens)})
	isRetry := r.Origin() != r.ID() // of a turn that has posted it
	if i18n.IsUserError(failure) && !isRetry {
		if _, err := r.Post(ctx, "result", q.report(r, true)); err != nil {
			return err
		}
	}
	return failure
}

// runOnce takes the request from approved to its end. Half a command may be worse
// than none, so a shutdown waits for it, and a bystander cannot stop it.
func runOnce(ctx context.Context, r *handlers.Request, q request, refusal error) (request, error) {
	b := r.Bot()
	release := r.Protect(func(ctx context.Context, u slackapi.User) bool {
		may, _ := q.mayApprove(ctx, u, b.Slack.Expand) // if Slack cannot say, they may not
		return may || u.ID == q.Asker
	})
	defer release()

	restored, err := store.RestoredAt(ctx, b.Store)
	if err != nil {
		return q, err
	}
	begun, err := change(ctx, b.Store, q.ID, func(q *request) error { return q.begin(restored, refusal) })
	if err != nil || begun.State != running {
		return begun, err
	}
	end, result := begun.run(ctx, r)
	// What has happened is recorded even if the turn was stopped meanwhile.
	return change(context.WithoutCancel(ctx), b.Store, q.ID, func(q *request) error {
		q.Result = result
		return q.moveTo(end)
	})
}

// begin marks the request as running, unless there is a reason not to run it.
func (q *request) begin(restored time.Time, refusal error) error {
	switch {
	case q.State == running: // an earlier attempt began it
		q.Result = msgInterrupted.In(q.Lang)
		return q.moveTo(unknown)
	case q.State != approved:
		return nil
	case !q.Restored.Equal(restored): // it may have run after the backup was taken
		q.Result, q.Click = msgRestored.In(q.Lang), ""
		return q.moveTo(pending)
	case refusal != nil:
		q.Result = i18n.Explain(refusal, q.Lang)
		return q.moveTo(failed)
	}
	return q.moveTo(running)
}

func (q *request) run(ctx context.Context, r *handlers.Request) (end state, result string) {
	a := handlers.Approved{ID: q.ID, Data: q.Data, AskedIn: q.AskedIn, By: q.By, Approvers: q.Approvers}
	result, err := r.Action(q.Kind).Run(ctx, r, a)
	switch {
	case err == nil:
		return done, result
	case ctx.Err() != nil:
		return unknown, msgInterrupted.In(q.Lang)
	case errors.Is(err, errUnsure):
		return unknown, result
	}
	return failed, i18n.Explain(err, q.Lang)
}

// report gives the result without a model.
func (q *request) report(r *handlers.Request, hasRun bool) slackfmt.Content {
	report := slackfmt.Content{Text: q.Result}
	if hasRun && r.Action(q.Kind).Resume {
		report.Text = q.Summary + "\n" + text.Code(q.Result) // a tool's output is no Markdown
	}
	if q.State == failed {
		report.Text = ":warning: " + report.Text
	}
	if q.State != done {
		report.Ping = []string{q.Asker}
	}
	return report
}
