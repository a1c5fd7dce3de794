package bot

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/store"
)

// A Kind says what caused an event.
type Kind string

// The kinds of event. A handler never sees KindChange.
const (
	KindMessage Kind = "said"    // a message in a thread or DM, or a mention
	KindChange  Kind = "changed" // a message was edited or deleted
	KindSlash   Kind = "slash"   // a slash command
	KindClick   Kind = "click"   // a button, checkbox or menu
	KindHome    Kind = "home"    // someone's Home tab is to be drawn
	KindAlert   Kind = "alert"   // another bot started a thread in a watched channel
	KindJob     Kind = "job"     // work that a handler enqueued
)

// An Event is one item of an inbox.
type Event struct {
	Kind Kind `json:"kind"`
	// ID is the same for every delivery of one event.
	ID       string `json:"id"`
	Channel  string `json:"channel,omitempty"`
	ThreadTS string `json:"thread,omitempty"` // the thread's root
	TS       string `json:"ts,omitempty"`     // the message that was said, changed or clicked
	UserID   string `json:"user,omitempty"`
	BotID    string `json:"bot,omitempty"`
	BotName  string `json:"bot_name,omitempty"`

	// Text is in Slack's encoding; see Decode. A slash command's starts with its name.
	Text    string          `json:"text,omitempty"`
	Files   []slackapi.File `json:"files,omitempty"`
	Mention bool            `json:"mention,omitempty"` // it names the bot, or is in a DM
	ViaApp  bool            `json:"via_app,omitempty"` // an app posted this mention for the person
	Edited  bool            `json:"edited,omitempty"`
	Late    bool            `json:"late,omitempty"` // Slack resent it, so later messages may have overtaken it
	Deleted bool            `json:"deleted,omitempty"`
	Shared  bool            `json:"shared,omitempty"` // the channel includes another organisation

	// With the agent panel: what lets weft use Slack's search for a short while, and what a DM's author has open.
	ActionToken string       `json:"action_token,omitempty"`
	Viewing     slackapi.Ref `json:"viewing,omitzero"`

	// Action names the element that was clicked, or the job.
	Action  string   `json:"action,omitempty"`
	BlockID string   `json:"block,omitempty"`
	Value   string   `json:"value,omitempty"`
	Values  []string `json:"values,omitempty"` // the options now chosen in the clicked element
	// Chosen is, by block id, the options chosen anywhere in the clicked message.
	Chosen map[string][]string `json:"chosen,omitempty"`
	ViewID string              `json:"view,omitempty"` // the modal or Home tab that was clicked

	// Lang is the language of a job's turn, if not the thread's or the principal's.
	Lang i18n.Lang `json:"lang,omitempty"`
	// Ungated jobs run even if their principal may no longer use weft, and so must check that themselves.
	Ungated bool `json:"ungated,omitempty"`
	// Background jobs have nobody waiting for them. They get the workers, and the
	// calls to Slack, that people's requests leave.
	Background bool `json:"background,omitempty"`
	// Begun says that Slack already shows a draft of the reply.
	Begun bool `json:"-"`

	TriggerID   string `json:"trigger,omitempty"` // opens a modal, for 3 s
	ResponseURL string `json:"response_url,omitempty"`
	// Private events do not wait for their thread or load it, and only their
	// author sees the reply.
	Private bool `json:"private,omitempty"`
	// Beside jobs wait only for each other, and not for their thread. See beside.go.
	Beside bool `json:"beside,omitempty"`
}

// inbox names the queue in which the event waits.
func (e Event) inbox() string {
	if e.isCatchUp() {
		return e.catchUpInbox()
	}
	if e.Kind == KindHome {
		return "home/" + e.UserID // one drawing at a time, so that the newest lands last
	}
	if e.Private || e.ThreadTS == "" {
		return "own/" + e.ID
	}
	if e.Beside {
		return "beside/" + e.Channel + "/" + e.ThreadTS
	}
	return e.Channel + "/" + e.ThreadTS
}

// turnID names the turn that begins with the event.
func (e Event) turnID() string { return Digest(e.inbox(), e.ID) }

func (e Event) clone() Event {
	e.Files, e.Values = slices.Clone(e.Files), slices.Clone(e.Values)
	e.Chosen = maps.Clone(e.Chosen)
	for block, options := range e.Chosen {
		e.Chosen[block] = slices.Clone(options)
	}
	return e
}

// Direct reports whether the event is in a DM with the bot.
func (e Event) Direct() bool { return e.Channel != "" && e.Channel[0] == 'D' }

// WatchKey names the record that opts a channel in to Alert events. It is the
// handler's to write, with any content.
func WatchKey(channel string) string { return "watch/" + channel }

// Enqueue starts a Job turn with e.UserID as its principal, once per ID in 25
// hours. With no ThreadTS, the reply starts a new thread in e.Channel.
func (b *Bot) Enqueue(ctx context.Context, e Event) error {
	e.Kind = KindJob
	return b.enqueue(ctx, e)
}

// RedrawHome has the principal's Home tab brought up to date, once per turn.
func (t *Turn) RedrawHome(ctx context.Context) error {
	return t.bot.enqueue(ctx, homeEvent(t.user.ID, t.id))
}

func homeEvent(user, cause string) Event {
	return Event{Kind: KindHome, ID: "home/" + user + "/" + cause, UserID: user, Private: true}
}

// enqueue stores an event of weft's own, which has time to reach a store's replica.
func (b *Bot) enqueue(ctx context.Context, e Event) error {
	return b.pushWithin(ctx, enqueueTimeout, e, "")
}

const (
	// pushTimeout leaves time to acknowledge within Slack's 3 s.
	pushTimeout    = 2 * time.Second
	enqueueTimeout = 15 * time.Second
)

// push stores the event if the record named by requires, if any, exists.
func (b *Bot) push(ctx context.Context, e Event, requires string) error {
	return b.pushWithin(ctx, pushTimeout, e, requires)
}

func (b *Bot) pushWithin(ctx context.Context, timeout time.Duration, e Event, requires string) error {
	data, err := json.Marshal(e)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	item := store.Item{Thread: e.inbox(), ID: e.ID, Data: data, Requires: requires, Begun: e.Begun}
	stored, err := b.Store.Push(ctx, item)
	if stored && b.isStop(e) {
		b.claims.checkNow()
	}
	return err
}

// decodeEvents reads an inbox. An unreadable item becomes an event of no kind,
// which is skipped, so that it cannot block its thread.
func decodeEvents(items [][]byte) []Event {
	events := make([]Event, len(items))
	for i, item := range items {
		if json.Unmarshal(item, &events[i]) != nil {
			events[i] = Event{}
		}
	}
	return events
}
