package bot

import (
	"context"
	"strings"

	"github.com/weft/weft/internal/words"
)

// maxRun bounds the messages that one turn answers.
const maxRun = 50

// addressed reports whether a message wants an answer from weft.
func (b *Bot) addressed(th *Thread, e Event) bool {
	switch {
	case e.BotID != "":
		return false
	case e.Edited && e.TS <= th.Answered:
		return false // it was answered as a follow-up, and now has a mention too
	case e.Mention:
		return true
	case th.Muted:
		return false
	case th.Attentive:
		return true
	}
	toAnother := strings.HasPrefix(e.Text, "<@")
	return !th.Crowded && e.UserID == th.Partner && !toAnother
}

// overheard reports whether an event only adds to what weft knows of the thread.
func (b *Bot) overheard(th *Thread, e Event) bool {
	return e.Kind == "" || e.Kind == Changed || e.Kind == Said && !b.addressed(th, e)
}

// runLength says how many events from the head of the inbox make one turn: all
// that is overheard, one person's run of messages, or else a single event.
func (b *Bot) runLength(t *Turn, inbox []Event) int {
	th, first := t.Thread, inbox[0]
	n := 1
	if b.overheard(th, first) {
		for n < len(inbox) && b.overheard(th, inbox[n]) {
			n++
		}
		return n
	}
	joins := func(e Event) bool {
		return e.Kind == Said && e.BotID == "" && !b.isStop(e) && !b.handler.Alone(t, e)
	}
	if !joins(first) {
		return 1
	}
	asked := *th
	asked.Partner, asked.Crowded = first.UserID, false
	for ; n < min(len(inbox), maxRun); n++ {
		e := inbox[n]
		follows := joins(e) && b.addressed(&asked, e) && (th.Attentive || e.UserID == first.UserID)
		if !follows && e.Kind != Changed {
			break
		}
	}
	return n
}

// overhear keeps what people said to each other.
func (t *Turn) overhear(ctx context.Context) error {
	th := t.Thread
	if !t.known {
		return nil
	}
	for _, e := range t.events {
		th.add(t.Bot.message(ctx, e))
		th.Crowded = th.Crowded || e.BotID == "" && !e.Edited
	}
	if !th.Crowded || th.Told || th.Muted || th.Partner == "" {
		return nil
	}
	th.Told = true
	_, err := Do(ctx, t, "told", func() (bool, error) {
		notice := page{Content: Content{Text: words.WaitingForMention.In(th.Lang)}}
		err := t.Bot.ephemeral(ctx, t.Channel, t.ThreadTS, th.Partner, notice)
		return true, t.Bot.unlessFinal(err)
	})
	return err
}

// engage notes that the turn's principal is now talking with weft. In a thread
// where people have been talking to each other, that takes a mention each time.
func (t *Turn) engage() {
	th := t.Thread
	th.Crowded = th.Crowded || th.Partner != "" && th.Partner != t.User.ID && !th.Attentive
	th.Partner, th.Lang, th.Answered = t.User.ID, t.Lang, max(th.Answered, t.TS)
	t.known = true
}
