package bot

import (
	"context"
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/store"
)

// A Turn is one piece of work in a thread: an answer to one person's messages,
// a command, a click or a job. Its methods are safe for concurrent use, and
// those that return part of it return a copy.
type Turn struct {
	id, origin string
	bot        *Bot
	event      Event // the last of events
	user       slackapi.User
	lang       i18n.Lang
	reply      *Reply
	resumed    bool

	events    []Event
	done      int  // how many items of the inbox the turn takes
	listening bool // the events want no answer
	known     bool // weft has been asked into the thread, so it is saved
	withdrawn bool // the events have been deleted, and only the drafts of an earlier attempt are left to remove
	takesIn   bool // the handler has a Listener
	root      bool
	runs      int // how often the turn has been begun, if that is more than freeRuns
	gap       gap // the latest
	claim     *claim
	journal   *journal
	delivery  *delivery
	running   context.Context // the handler's
	stop      context.CancelCauseFunc

	gone      sync.Map     // places whose thread has been deleted
	responses atomic.Int32 // uses of the response_url

	mu        sync.Mutex // guards the rest while the handler runs
	thread    *threadRecord
	said      []Message
	takenIn   []Event // by a Listener
	posted    []Message
	writes    []store.Write
	ifStopped []store.Write
	mayStop   func(context.Context, slackapi.User) bool // if nil, anyone may
	answered  bool                                      // an agent has answered, and not only a command
	forget    bool
}

// A Destination is where a turn's reply goes.
type Destination int

// The destinations.
const (
	InThread    Destination = iota
	InNewThread             // the reply starts one, as a scheduled run's does
	InPrivate               // only the principal sees it
)

// ID is the same on every attempt at the turn, and fit for keys and buttons.
func (t *Turn) ID() string { return t.id }

// Origin is the ID of the turn that this one is a Retry of, or else its own.
func (t *Turn) Origin() string { return t.origin }

// Bot returns the replica that runs the turn.
func (t *Turn) Bot() *Bot { return t.bot }

// Event returns the last of the events being answered.
func (t *Turn) Event() Event { return t.event.clone() }

// Kind says what caused the turn.
func (t *Turn) Kind() Kind { return t.event.Kind }

// Channel is empty on the Home tab.
func (t *Turn) Channel() string { return t.event.Channel }

// ThreadTS names the root of the turn's thread, if there is one.
func (t *Turn) ThreadTS() string { return t.event.ThreadTS }

// Destination says where the reply goes.
func (t *Turn) Destination() Destination {
	switch {
	case t.event.Private:
		return InPrivate
	case t.event.ThreadTS == "":
		return InNewThread
	}
	return InThread
}

// User returns the principal, whose rights and limits apply.
func (t *Turn) User() slackapi.User { return t.user }

// Lang is the language of weft's own words in the turn.
func (t *Turn) Lang() i18n.Lang { return t.lang }

// Reply returns the turn's answer, for the handler to fill.
func (t *Turn) Reply() *Reply { return t.reply }

// Resumed reports whether an earlier attempt may have done part of the work.
func (t *Turn) Resumed() bool { return t.resumed }

// StartsThread reports whether the turn answers the first message of its thread,
// about which nothing can have been stored.
func (t *Turn) StartsThread() bool { return t.root }

// Said returns the messages being answered. They join the thread's history when the turn ends.
func (t *Turn) Said() []Message {
	t.mu.Lock()
	defer t.mu.Unlock()
	return cloneMessages(t.said)
}

// AddRequest gives a job what its principal asked for earlier, as if they had just said it.
func (t *Turn) AddRequest(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.said = append(t.said, Message{UserID: t.user.ID, Name: t.user.Name, Text: text})
}

// Restate puts the words of earlier messages at the head of Said, until done is
// called. The thread has them already, so they must not join it again.
func (t *Turn) Restate(earlier []Message) (done func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, m := range earlier {
		t.said = slices.Insert(t.said, i, Message{UserID: m.UserID, Name: m.Name, Text: m.Text})
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.said = t.said[min(len(earlier), len(t.said)):] // OmitSaid may have come first
	}
}

// OmitSaid keeps the turn's messages, such as a command, out of the conversation.
func (t *Turn) OmitSaid() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.said = nil
}

// Digest is a short, stable id for the given parts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:10]))
}

func (t *Turn) place() slackapi.Place {
	return slackapi.Place{Channel: t.event.Channel, Thread: t.event.ThreadTS}
}

// AtEnd adds writes to the commit that ends the turn, so they cost no trip to
// the store. They must not be conditional.
func (t *Turn) AtEnd(writes ...store.Write) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.writes = append(t.writes, writes...)
}

// Adopt makes weft answer everyone in a thread that this turn has started elsewhere.
func (t *Turn) Adopt(ctx context.Context, channel, ts string) error {
	record := threadRecord{Stale: true, AnswersAll: true, Lang: t.lang}
	return t.Commit(ctx, "adopt/"+channel+"/"+ts, store.Put(threadKey(channel, ts), record, threadTTL))
}
