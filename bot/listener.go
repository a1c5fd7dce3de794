package bot

import (
	"context"
	"slices"
	"sync"

	"github.com/slack-go/slack"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/internal/i18n"
)

const (
	additionsKey = "additions"
	// takenInMark is the reaction on a message that has joined the running turn.
	takenInMark = "white_check_mark"
)

// An Addition is a message that was written or edited while the turn was running.
type Addition struct {
	Message Message `json:"message"`
	// TakenIn means that it is the principal's, and part of what the turn answers.
	// Any other is only context.
	TakenIn bool `json:"taken_in,omitempty"`
	// Revises means that the turn has an earlier text of the message.
	Revises bool  `json:"revises,omitempty"`
	Event   Event `json:"event"`
}

// A Listener brings a running turn what people say in its thread. It reads the
// thread's inbox, so it hears what any replica received. A message that it takes
// in stays there, and gets no turn of its own when it reaches the head.
//
// It is safe for concurrent use.
type Listener struct {
	turn *Turn

	mu    sync.Mutex
	heard []Addition
}

// Listen returns the turn's listener; call it once. From then on, Said includes
// the messages that are taken in, also those of earlier attempts at the turn.
func (t *Turn) Listen() *Listener {
	l := &Listener{turn: t}
	t.journal.get(additionsKey, &l.heard)
	t.takeIn(l.heard)
	t.takesIn = true
	return l
}

// Additions returns all that the turn has heard, in an order that never changes.
// The caller must show the model those that are taken in, since nothing else will answer them.
func (l *Listener) Additions(ctx context.Context) ([]Addition, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := l.turn
	fresh, err := l.readInbox(ctx)
	if err != nil || len(fresh) == 0 {
		return slices.Clone(l.heard), err
	}
	all := slices.Concat(l.heard, fresh)
	if err := t.journal.put(ctx, additionsKey, all); err != nil {
		return nil, err
	}
	l.heard = all
	t.takeIn(fresh)
	for _, a := range fresh {
		if a.TakenIn {
			t.mark(ctx, a.Event)
		}
	}
	return slices.Clone(all), nil
}

// readInbox returns the additions that the turn has not yet heard.
func (l *Listener) readInbox(ctx context.Context) (fresh []Addition, _ error) {
	t := l.turn
	inbox, err := t.grownInbox(ctx)
	if inbox == nil {
		return nil, err
	}
	asked := t.events
	if t.resumed { // the steps that it replays may be older than an edit
		own := inbox[:t.done]
		asked = slices.Concat(standing(own, own), asked)
	}
	waiting := t.untilInterrupted(inbox[t.done:])
	messages := slices.DeleteFunc(slices.Concat(t.events, waiting), func(e Event) bool { return e.Kind != KindMessage })
	for _, e := range standing(messages, inbox) {
		a, wanted := l.classify(e, asked)
		if !wanted || !a.TakenIn && len(l.heard)+len(fresh) >= maxRun {
			continue
		}
		if a.TakenIn {
			_, err := t.bot.admit(ctx, e)
			if i18n.IsUserError(err) {
				continue // its own turn says why
			}
			if err != nil {
				return nil, err
			}
		}
		a.Message = t.bot.message(ctx, e)
		fresh = append(fresh, a)
	}
	return fresh, nil
}

// grownInbox returns the whole inbox, or nil if it holds only the turn's own events.
func (t *Turn) grownInbox(ctx context.Context) ([]Event, error) {
	items, err := t.bot.Store.Inbox(ctx, t.claim.Thread)
	if err != nil || len(items) <= t.done {
		return nil, err
	}
	return t.applyMute(decodeEvents(items)), nil
}

// untilInterrupted returns the events before a stop or a command such as forget.
// What follows one is meant for afterwards.
func (t *Turn) untilInterrupted(waiting []Event) []Event {
	for i, e := range waiting {
		if t.isStoppedBy(e) || t.isSaidTo(e) && t.bot.handler.Alone(t, e) {
			return waiting[:i]
		}
	}
	return waiting
}

// settleLateWords decides on the principal's messages that were not taken in. Each is owed
// an answer, whoever else has spoken, unless a typed stop has followed it and ended the turn.
func (t *Turn) settleLateWords(ctx context.Context, wasStopped bool) error {
	if !t.takesIn {
		return nil
	}
	inbox, err := t.grownInbox(ctx)
	if inbox == nil {
		return err
	}
	waiting := inbox[t.done:]
	stop := slices.IndexFunc(waiting, func(e Event) bool { return e.Kind == KindMessage && e.ID == t.thread.StoppedBy })
	talking := t.thread.talkingWith(t.user.ID)
	for i, e := range waiting {
		switch {
		case e.Kind != KindMessage, e.UserID != t.user.ID, !addressed(&talking, e):
		case wasStopped && i < stop && !t.bot.handler.Alone(t, e):
			t.thread.noteAnswered(e)
		default:
			t.thread.Owed = appendCapped(t.thread.Owed, e.TS)
		}
	}
	return nil
}

// classify says what a message is to the turn. It is not wanted if the turn has
// it already, or if it is someone else's request, which gets a turn with their rights.
func (l *Listener) classify(e Event, asked []Event) (_ Addition, wanted bool) {
	t := l.turn
	for _, earlier := range slices.Backward(l.heard) {
		if earlier.Event.TS == e.TS {
			return Addition{Event: e, TakenIn: earlier.TakenIn, Revises: true}, differ(earlier.Event, e)
		}
	}
	principals := e.UserID == t.user.ID
	for _, first := range asked {
		if first.Kind == KindMessage && first.TS == e.TS {
			return Addition{Event: e, TakenIn: principals, Revises: true}, differ(first, e)
		}
	}
	th := read(t.Thread(), func(r *threadRecord) threadRecord { return r.talkingWith(t.user.ID) })
	switch {
	case th.hasAnswered(e), e.TS < t.event.TS: // Slack may deliver late what was said before the request
		return Addition{}, false
	case addressed(&th, e):
		return Addition{Event: e, TakenIn: true}, principals
	}
	return Addition{Event: e}, true
}

func differ(a, b Event) bool { return a.Text != b.Text || !slices.Equal(a.Files, b.Files) }

// takeIn makes the principal's additions part of what the turn answers.
func (t *Turn) takeIn(additions []Addition) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, a := range additions {
		if !a.TakenIn {
			continue
		}
		t.thread.noteAnswered(a.Event)
		if i := slices.IndexFunc(t.said, func(m Message) bool { return m.TS == a.Event.TS }); i >= 0 {
			t.said[i] = a.Message
		} else {
			t.said = append(t.said, a.Message)
			t.takenIn = append(t.takenIn, a.Event)
		}
	}
}

// mark shows that a message has been taken in. The answer does not wait for Slack to allow that.
func (t *Turn) mark(ctx context.Context, e Event) {
	req := slackapi.ReactionRequest(slackapi.Ref{Channel: e.Channel, TS: e.TS}, takenInMark)
	req.Guard = t.claim.held
	if _, err := t.bot.Slack.CallOnce(ctx, req); err != nil {
		t.bot.Log.Debug("message not marked as taken in", "turn", t.id, "error", err)
	}
}

// putTakenInFirst moves each message that was taken in to before its answer. Slack
// dates an answer by its draft, so such a message would look as if it had none yet.
func (b *Bot) putTakenInFirst(thread []slackapi.Message) {
	isMark := func(r slack.ItemReaction) bool {
		return r.Name == takenInMark && slices.Contains(r.Users, b.Slack.Self.UserID)
	}
	for i := range thread {
		if !slices.ContainsFunc(thread[i].Reactions, isMark) {
			continue
		}
		for at := i; at > 1 && b.Slack.Wrote(&thread[at-1]); at-- {
			thread[at-1], thread[at] = thread[at], thread[at-1]
		}
	}
}
