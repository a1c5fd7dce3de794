package bot

import (
	"context"
	"slices"
	"strings"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/internal/i18n"
)

const (
	// maxRun bounds the messages that one turn answers.
	maxRun = 50
	// maxAnswered is how many of its answered messages a thread remembers.
	maxAnswered = 200
)

// addressed reports whether a message wants an answer from weft.
func addressed(th *threadRecord, e Event) bool {
	switch {
	case e.BotID != "":
		return false
	case th.hasAnswered(e):
		return false // a running turn took it in, or an edit has added a mention to a follow-up
	case e.Mention:
		return true
	case th.Muted, e.TS < th.Joined: // a catch-up may bring what was said before weft was asked in
		return false
	case th.AnswersAll, slices.Contains(th.Owed, e.TS):
		return true
	}
	toAnother := strings.HasPrefix(e.Text, "<@")
	return !th.NeedsMention && e.UserID == th.Partner && !toAnother
}

func (th *threadRecord) hasAnswered(e Event) bool { return slices.Contains(th.Answered, e.TS) }

func (th *threadRecord) noteAnswered(e Event) { th.Answered = appendCapped(th.Answered, e.TS) }

// appendCapped adds a message to a list that lacks it, and keeps the newest maxAnswered.
func appendCapped(stamps []string, ts string) []string {
	if slices.Contains(stamps, ts) {
		return stamps
	}
	return append(stamps[max(len(stamps)+1-maxAnswered, 0):], ts)
}

// talkingWith returns the thread as it is for someone whose request is under way.
// Until that is answered they need no mention, whoever else has spoken.
func (th *threadRecord) talkingWith(user string) threadRecord {
	talking := *th
	talking.Partner, talking.NeedsMention = user, false
	return talking
}

// applyMute takes from the messages of a muted DM the mention that a DM implies.
// Commands keep it, so that a plain "unmute" works.
func (t *Turn) applyMute(inbox []Event) []Event {
	if !read(t.Thread(), func(r *threadRecord) bool { return r.Muted }) {
		return inbox
	}
	for i, e := range inbox {
		if e.Kind == KindMessage && e.Mention && e.Direct() {
			inbox[i].Mention = t.bot.named(e.Text) || t.bot.handler.Alone(t, e)
		}
	}
	return inbox
}

// acceptAddedMention makes a request of a message that an edit has given its mention.
// Slack also sends an app_mention, but not in DMs, and not with the text from before.
func (b *Bot) acceptAddedMention(ctx context.Context, change *slackapi.Message, shared bool) error {
	if change.Message == nil || change.Previous == nil || !change.Message.Spoken() {
		return nil
	}
	e, before := messageEvent(change.Message, change.Channel), messageEvent(change.Previous, change.Channel)
	if e.BotID != "" || b.Slack.Wrote(change.Message) || !b.named(e.Text) || b.named(before.Text) {
		return nil
	}
	e.Mention, e.Edited, e.Shared = true, true, shared
	if e.Direct() {
		e.ID += "/named" // there the message has come once already, as a mention
	}
	return b.push(ctx, e, "")
}

// overheard reports whether an event only adds to what weft knows of the thread.
func overheard(th *threadRecord, e Event) bool {
	return e.Kind == "" || e.Kind == KindChange || e.Kind == KindMessage && !addressed(th, e)
}

// runLength says how many events from the head of the inbox make one turn: all
// that is overheard, one person's run of messages, or else a single event.
func (b *Bot) runLength(t *Turn, inbox []Event) int {
	th, first := t.thread, inbox[0]
	n := 1
	if overheard(th, first) {
		for n < len(inbox) && overheard(th, inbox[n]) {
			n++
		}
		return n
	}
	joins := func(e Event) bool {
		return e.Kind == KindMessage && e.BotID == "" && !b.isStop(e) && !b.handler.Alone(t, e)
	}
	if !joins(first) {
		return 1
	}
	asked := th.talkingWith(first.UserID)
	for ; n < min(len(inbox), maxRun); n++ {
		e := inbox[n]
		follows := joins(e) && addressed(&asked, e) && (th.AnswersAll || e.UserID == first.UserID)
		if !follows && e.Kind != KindChange {
			break
		}
	}
	return n
}

// overhear keeps what people said to each other.
func (t *Turn) overhear(ctx context.Context) error {
	th := t.thread
	if !t.known {
		return nil
	}
	for _, e := range t.events {
		th.add(t.bot.overheardMessage(ctx, e))
		aside := e.BotID == "" && !e.Edited && !th.hasAnswered(e) && e.TS > th.Joined
		th.NeedsMention = th.NeedsMention || aside
	}
	if !th.NeedsMention || th.NoticeSent || th.Muted || th.Partner == "" {
		return nil
	}
	th.NoticeSent = true
	_, err := Step(ctx, t, "told", func() (bool, error) {
		notice := slackfmt.Page{Content: slackfmt.Content{Text: msgWaitingForMention.In(th.Lang)}}
		err := t.bot.Slack.Ephemeral(ctx, t.place(), th.Partner, notice)
		return true, t.bot.unlessFinal(err)
	})
	return err
}

// engage notes that the turn's principal is now talking with weft. In a thread
// where people have been talking to each other, that takes a mention each time.
func (t *Turn) engage() {
	th := t.thread
	th.NeedsMention = th.NeedsMention || th.Partner != "" && th.Partner != t.user.ID && !th.AnswersAll
	th.Partner, th.Lang = t.user.ID, t.lang
	if th.Langs == nil {
		th.Langs = map[string]i18n.Lang{}
	}
	th.Langs[t.user.ID] = t.lang
	for _, e := range t.events {
		// Where weft hears everything it may stay silent, and a mention that is added then asks it to speak.
		if e.Mention || !th.AnswersAll {
			th.noteAnswered(e)
		}
	}
	if !t.known {
		th.Joined = t.events[0].TS
	}
	t.known = true
	th.AppTurns++
	if !t.event.ViaApp {
		th.AppTurns = 0
	}
}
