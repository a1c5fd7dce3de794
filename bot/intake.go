package bot

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/store"
)

// accept stores what an envelope asks for, and returns what to acknowledge it
// with. After an error it must stay unacknowledged, so that Slack resends it.
func (b *Bot) accept(ctx context.Context, env *slackapi.Envelope) (answer any, _ error) {
	p := &env.Payload
	switch {
	case env.Type == "events_api":
		return nil, b.acceptEvent(ctx, &p.Event, p.Shared)
	case env.Type == "slash_commands":
		e := Event{
			Kind: KindSlash, ID: p.TriggerID, Channel: p.ChannelID, UserID: p.UserID, Text: p.Command + " " + p.Text,
			TriggerID: p.TriggerID, ResponseURL: p.ResponseURL, Private: true,
		}
		if notice := b.pushOnce(ctx, e); notice != "" {
			return slackapi.Response{Text: notice}, nil
		}
	case p.Type == "block_actions" && len(p.Actions) > 0:
		e := b.click(p)
		if notice := b.pushOnce(ctx, e); notice != "" && p.ResponseURL != "" {
			return nil, b.Slack.Respond(ctx, p.ResponseURL, slackapi.Response{Text: notice})
		}
	case p.Type == "view_submission":
		if r := b.submit(ctx, p); r != nil {
			return r, nil
		}
	}
	return nil, nil
}

// pushOnce stores an event that Slack will not resend. If that fails, it
// returns what to tell the person.
func (b *Bot) pushOnce(ctx context.Context, e Event) (notice string) {
	if err := b.push(ctx, e, ""); err != nil && !errors.Is(err, store.ErrUnconfirmed) {
		b.Metrics.Unsaved.Inc()
		b.Log.Error("event not saved", "kind", e.Kind, "error", err)
		return msgNotSaved.In(b.Lang(slackapi.User{}, e.Text))
	}
	return ""
}

func (b *Bot) acceptEvent(ctx context.Context, m *slackapi.Message, shared bool) error {
	switch {
	case m.Type == "app_home_opened" && m.Tab == "home":
		return b.push(ctx, homeEvent(m.User, m.EventTS), "")
	case m.Type == "agent_session_stopped" && m.ThreadTS != "":
		return b.push(ctx, panelStop(m), "")
	case m.Type != "message" && m.Type != "app_mention":
		return nil
	case m.Subtype == "message_changed" || m.Subtype == "message_deleted":
		if err := b.acceptChange(ctx, m); err != nil {
			return err
		}
		return b.acceptAddedMention(ctx, m, shared)
	}
	return b.acceptMessage(ctx, m, shared)
}

// unnamed ends the ID of a message with no mention. If an edit adds one later, that is a new event.
const unnamed = "/unnamed"

// acceptMessage judges a message by its text and not by its event's type, so
// that the two events of a mention come to the same item.
func (b *Bot) acceptMessage(ctx context.Context, m *slackapi.Message, shared bool) error {
	if b.Slack.Wrote(m) || !m.Spoken() || m.TS == "" {
		return nil
	}
	e := messageEvent(m, m.Channel)
	e.Shared = shared
	viaApp, err := b.mentionedViaApp(ctx, m)
	if err != nil {
		return err
	}
	if viaApp {
		e.ViaApp, e.BotID, e.BotName = true, "", ""
	}
	e.Mention = viaApp || e.BotID == "" && (e.Direct() || b.named(m.Text))
	switch {
	case e.Mention && e.Edited && time.Since(slackapi.Time(m.TS)) > store.DedupeWindow-time.Hour:
		return nil // an edit of a mention too old for its first delivery to be remembered
	case e.Mention:
		e.Late = !e.Edited && time.Since(slackapi.Time(m.TS)) > resendDelay
		return b.push(ctx, e, "")
	case e.TS != e.ThreadTS:
		e.ID += unnamed
		return b.push(ctx, e, threadKey(e.Channel, e.ThreadTS))
	case e.BotID != "":
		e.Kind = KindAlert
		return b.push(ctx, e, WatchKey(e.Channel))
	}
	return nil
}

// mentionedViaApp reports whether a person mentions weft through an app. Such a
// message has a user and a bot_id, as another bot's does.
func (b *Bot) mentionedViaApp(ctx context.Context, m *slackapi.Message) (bool, error) {
	if m.BotID == "" || !b.named(m.Text) && !b.named(m.OwnWords()) {
		return false, nil
	}
	return b.Slack.IsPerson(ctx, m.User)
}

// acceptChange passes on an edit or deletion in a thread that weft knows.
func (b *Bot) acceptChange(ctx context.Context, m *slackapi.Message) error {
	subject := cmp.Or(m.Message, m.Previous)
	if subject == nil {
		return nil
	}
	deleted := m.Subtype == "message_deleted" || subject.Subtype == "tombstone"
	own := b.Slack.Wrote(subject)
	if !deleted && (own || m.Previous != nil && m.Previous.SaysTheSame(subject)) {
		return nil
	}
	e := Event{
		Kind: KindChange, ID: m.Channel + "/changed/" + cmp.Or(m.EventTS, m.TS), Channel: m.Channel,
		ThreadTS: subject.Root(), TS: cmp.Or(m.DeletedTS, subject.TS), Deleted: deleted,
	}
	if own {
		e.BotID = b.Slack.Self.BotID
	}
	if !deleted {
		e.Text, e.Files = subject.Read() // for a message that still waits
	}
	return b.push(ctx, e, threadKey(e.Channel, e.ThreadTS))
}

func (b *Bot) click(p *slackapi.Payload) Event {
	a := p.Actions[0]
	action := slackfmt.Action(a.ActionID)
	e := Event{Kind: KindClick, ID: cmp.Or(p.TriggerID, p.User.ID+"/"+a.ActionTs), Channel: p.Channel.ID, UserID: p.User.ID,
		TS: p.Container.TS, ThreadTS: cmp.Or(p.Container.ThreadTS, p.Message.ThreadTS),
		Action: action, BlockID: a.BlockID, Value: a.Value, Values: slackapi.Chosen(a), Chosen: map[string][]string{},
		ViewID: p.View.ID, TriggerID: p.TriggerID}
	for block, elements := range p.State.Values {
		for _, element := range elements {
			e.Chosen[block] = append(e.Chosen[block], slackapi.Chosen(element)...)
		}
	}
	if p.Container.Ephemeral {
		e.ResponseURL = p.ResponseURL
	} else {
		e.ThreadTS = cmp.Or(e.ThreadTS, e.TS)
	}
	e.Private = p.Container.Ephemeral || e.Channel == "" || b.handler.Immediate(action)
	return e
}

func (b *Bot) named(text string) bool {
	mention := "<@" + b.Slack.Self.UserID
	return strings.Contains(text, mention+">") || strings.Contains(text, mention+"|")
}

func messageEvent(m *slackapi.Message, channel string) Event {
	text, files := m.Read()
	return Event{
		Kind: KindMessage, ID: channel + "/" + m.TS, Channel: channel, ThreadTS: m.Root(), TS: m.TS,
		UserID: m.User, BotID: m.BotID, BotName: cmp.Or(m.Profile.Name, m.Username),
		Text: text, Files: files, Edited: m.Edited != nil,
		ActionToken: cmp.Or(m.ActionToken, m.Assistant.ActionToken), Viewing: m.Viewing(),
	}
}
