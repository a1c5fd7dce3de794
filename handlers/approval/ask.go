package approval

import (
	"context"
	"fmt"
	"slices"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/handlers/audience"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/store"
)

const (
	// maxSummary keeps all that is being approved in the message with the buttons.
	maxSummary = 6000
	// maxNotified bounds the approvers who get a DM. Any of the rest may still click.
	maxNotified = 20
)

// What the model is told of its call.
const (
	pendingNote = "Not run yet. The exact request is now shown in the thread with buttons, " +
		"and runs once the person or people named under them approve it. " +
		"Do not call it again or wait for it: say in one sentence that you have asked for approval."
	settledNote  = "Not run now: an earlier attempt at this request already proposed it. Do not call it again.\n"
	replacedNote = "\nIt has taken the place of the earlier request below, which no longer waits. " +
		"If that was for something else that is still wanted, make that call again now.\n"
)

// Ask puts a command's proposal up for approval. An agent's go through Guard.
func Ask(ctx context.Context, r *handlers.Request, p agent.Proposal) error {
	_, err := ask(ctx, r, p.Action, bot.Digest(p.Action, p.Summary), p)
	return err
}

// ask stores and shows a request, and returns what to tell the model. The call
// names what would happen, so that it gets one card however often the turn's
// agents, or those of its Retry, propose it. With two cards it could run twice.
func ask(ctx context.Context, r *handlers.Request, tool, call string, p agent.Proposal) (agent.Result, error) {
	if n := slackfmt.Width(p.Summary); n > maxSummary {
		return agent.Result{}, msgTooLong.Err(n, maxSummary)
	}
	return handlers.Cached(r, "approval/"+call, func() (agent.Result, error) {
		q, err := save(ctx, r, tool, call, p)
		if err != nil {
			return agent.Result{}, err
		}
		noteInThread(r, q.ID)
		if q.State != pending {
			return agent.Result{Text: settledNote + q.outcomeForModel(ctx, r.Bot(), resultTokens)}, nil
		}
		if len(q.Cards) == 0 {
			err = show(ctx, r, call, q)
		}
		var replacements string
		if err == nil && r.Origin() != r.ID() {
			replacements, err = replaceEarlier(ctx, r, tool)
		}
		if err != nil {
			return agent.Result{}, err
		}
		return agent.Result{Text: pendingNote + replacements, Pending: true}, nil
	})
}

// save stores the request, or returns the one that an earlier attempt stored.
func save(ctx context.Context, r *handlers.Request, tool, call string, p agent.Proposal) (request, error) {
	b := r.Bot()
	restored, err := store.RestoredAt(ctx, b.Store)
	if err != nil {
		return request{}, err
	}
	onlyAsker := slices.Equal(p.Approvers, []string{r.User().ID})
	fresh := request{
		ID: bot.Digest(r.Origin(), call), Origin: r.Origin(), Tool: tool, State: pending, Restored: restored,
		Kind: p.Action, Summary: p.Summary, Data: p.Data, Approvers: p.Approvers, Button: p.Button,
		Asker: r.User().ID, Lang: r.Lang(), AskedIn: r.Channel(), Expires: r.Now().Add(approvableFor),
		Disclosed: !onlyAsker && !audience.IsPublic(ctx, b, r.Channel()),
	}
	if r.Destination() == bot.InThread {
		fresh.ResultThread = r.ThreadTS()
	}
	return store.Update(ctx, b.Store, key(fresh.ID), keptFor, func(q *request) error {
		if q.ID == "" || q.State == replaced {
			*q = fresh
		}
		q.Turn = r.ID()
		return nil
	})
}

// show posts the asker's card. The approvers get theirs from a job, which the answer does not wait for.
func show(ctx context.Context, r *handlers.Request, call string, q request) error {
	card, err := r.Post(ctx, "confirm/"+call, q.card(r))
	if err != nil {
		return err
	}
	job := q.job(notifyJob, r.ID())
	job.TS = card.TS
	if err := r.Bot().Enqueue(ctx, job); err != nil {
		return err
	}
	return addCards(ctx, r, q.ID, card)
}

// notifyApprovers sends a card to each approver but the asker, who has one.
func notifyApprovers(ctx context.Context, r *handlers.Request) error {
	b := r.Bot()
	q, err := load(ctx, b.Store, r.Event().Value)
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	ids, err := q.approverIDs(ctx, b)
	if err != nil {
		return err
	}
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == q.Asker })

	notice := q.card(r)
	notice.Text = msgAsksYou.In(q.Lang, text.Inline(r.User().Name)) + "\n\n" + notice.Text
	if ts := r.Event().TS; ts != "" {
		notice.Text += "\n\n" + msgOpenThread.In(q.Lang, b.Slack.Link(slackapi.Ref{Channel: q.AskedIn, TS: ts}, q.ResultThread))
	}
	var cards []slackapi.Ref
	for _, id := range ids[:min(len(ids), maxNotified)] {
		card, err := r.DM(ctx, id, id, notice)
		if err != nil {
			return err
		}
		cards = append(cards, card)
	}
	return addCards(ctx, r, q.ID, cards...)
}

func (q *request) approverIDs(ctx context.Context, b *bot.Bot) ([]string, error) {
	if len(q.Approvers) == 0 {
		return b.Slack.Admins(ctx)
	}
	return b.Slack.GroupMembers(ctx, q.Approvers)
}

// addCards notes where a request is shown. A private message has no Ref, and cannot be edited.
func addCards(ctx context.Context, r *handlers.Request, id string, cards ...slackapi.Ref) error {
	cards = slices.DeleteFunc(cards, func(card slackapi.Ref) bool { return card.TS == "" })
	if len(cards) == 0 {
		return nil
	}
	q, err := change(ctx, r.Bot().Store, id, func(q *request) error {
		for _, card := range cards {
			if !slices.Contains(q.Cards, card) {
				q.Cards = append(q.Cards, card)
			}
		}
		return nil
	})
	if err != nil || q.State == pending {
		return err
	}
	return showState(ctx, r, q) // it was decided before these were known
}

// replaceEarlier closes what the failed turn proposed with the same tool, and
// this Retry has not. A model seldom words a call the same way twice. Only it
// can tell a rewording from a second thing to do, so the note tells it what was closed.
func replaceEarlier(ctx context.Context, r *handlers.Request, tool string) (note string, _ error) {
	isEarlier := func(q *request) bool {
		return q.Origin == r.Origin() && q.Tool == tool && q.Turn != r.ID() && q.State == pending
	}
	all, err := loadAll(ctx, r.Bot().Store)
	if err != nil {
		return "", err
	}
	for _, q := range all {
		if !isEarlier(&q) {
			continue
		}
		q, err := change(ctx, r.Bot().Store, q.ID, func(q *request) error {
			if !isEarlier(q) {
				return nil
			}
			return q.moveTo(replaced)
		})
		if err == nil {
			err = showState(ctx, r, q)
		}
		if err != nil {
			return "", fmt.Errorf("replace an earlier request: %w", err)
		}
		if q.State == replaced {
			note += replacedNote + text.Quote(agent.Clip(q.Summary, briefedTokens))
		}
	}
	return note, nil
}
