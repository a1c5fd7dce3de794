package bot

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
)

const (
	// threadTTL is how long an idle thread is remembered.
	threadTTL = 30 * 24 * time.Hour
	// maxHistoryBytes bounds a thread's record, above what a model's window holds.
	maxHistoryBytes = 1 << 20
	// maxReferences bounds the files, and the links, that are kept of older messages.
	maxReferences = 500
	maxLinkBytes  = 4096
)

const threadPrefix = "thread/"

func threadKey(channel, ts string) string { return threadPrefix + channel + "/" + ts }

// A threadRecord is what weft remembers of a thread that it was asked into.
type threadRecord struct {
	// Summary and Messages are a cache of the conversation before this turn.
	// Summary stands for what is older than Messages.
	Summary  string    `json:"summary,omitempty"`
	Messages []Message `json:"messages,omitempty"`
	Stale    bool      `json:"stale,omitempty"` // the cache must be rebuilt from Slack
	// Older is what tools still need of the messages that have left the cache.
	Older references `json:"older,omitzero"`
	// Loaded is when the last turn began. A later gap may have hidden edits and deletions.
	Loaded time.Time `json:"loaded,omitzero"`
	// Joined is the message that first asked weft into the thread.
	Joined string `json:"joined,omitempty"`

	Partner      string `json:"partner,omitempty"`   // who last addressed weft
	AppTurns     int    `json:"app_turns,omitempty"` // turns in a row that were asked for through an app
	NeedsMention bool   `json:"crowded,omitempty"`   // people are talking to each other
	NoticeSent   bool   `json:"told,omitempty"`      // weft has said that it now waits for a mention
	Muted        bool   `json:"muted,omitempty"`
	// AnswersAll threads need no mention from anyone, and several people's
	// messages may share a turn.
	AnswersAll bool      `json:"attentive,omitempty"`
	Lang       i18n.Lang `json:"lang,omitempty"` // of the last request
	// Langs is, by person, the language of their last request.
	Langs map[string]i18n.Lang `json:"langs,omitempty"`

	// Answered names the newest messages that a turn has answered, since each may come again.
	Answered []string `json:"answered_ts,omitempty"`
	// Owed names those that an asker wrote while being answered, and so needed no mention.
	Owed []string `json:"owed_ts,omitempty"`

	StoppedBy string   `json:"stopped_by,omitempty"` // the event that last stopped a turn
	Failed    *failure `json:"failed,omitempty"`

	Memos map[string]json.RawMessage `json:"memos,omitempty"`
}

// A Message is one entry of a conversation, in readable text.
type Message struct {
	TS     string          `json:"ts,omitempty"`
	UserID string          `json:"user,omitempty"`
	Name   string          `json:"name,omitempty"`
	Text   string          `json:"text"`
	Files  []slackapi.File `json:"files,omitempty"`
	Own    bool            `json:"own,omitempty"` // written by weft
	Bot    bool            `json:"bot,omitempty"` // written by another bot
}

func cloneMessages(messages []Message) []Message {
	messages = slices.Clone(messages)
	for i := range messages {
		messages[i].Files = slices.Clone(messages[i].Files)
	}
	return messages
}

// references are what messages point to, oldest first.
type references struct {
	Root  Message         `json:"root,omitzero"` // the thread's first message, without its content
	Files []slackapi.File `json:"files,omitempty"`
	Links []string        `json:"links,omitempty"`
}

// with returns the references followed by those of more messages of a thread.
func (r references) with(messages []Message, threadTS string) references {
	r.Files, r.Links = slices.Clone(r.Files), slices.Clone(r.Links)
	for _, m := range messages {
		if m.TS != "" && m.TS == threadTS {
			r.Root = Message{TS: m.TS, UserID: m.UserID, Name: m.Name, Own: m.Own, Bot: m.Bot}
		}
		r.Files = append(r.Files, m.Files...)
		r.Links = append(r.Links, m.pastedLinks()...)
	}
	return r
}

// dotted matches the words that may hold an address, with or without its scheme.
var dotted = regexp.MustCompile(`://|\w\.\w`)

// pastedLinks returns the words of a person's message that may be links.
func (m Message) pastedLinks() []string {
	switch {
	case m.UserID == "" || m.Bot || m.Own:
		return nil
	case m.TS == "": // a model worded this request, and only its whole addresses were checked
		return text.Addresses(m.Text)
	}
	return slices.DeleteFunc(strings.Fields(m.Text), func(word string) bool {
		return len(word) > maxLinkBytes || !dotted.MatchString(word)
	})
}

// invalidate empties the cache, to be read again from Slack when it is next needed.
func (th *threadRecord) invalidate() {
	th.Summary, th.Messages, th.Older, th.Stale = "", nil, references{}, true
}

// revise drops whatever may hold a message that has been edited or deleted.
func (th *threadRecord) revise(change Event) {
	// weft deletes its own drafts, which were never part of the history.
	if change.BotID == "" || hasMessage(th.Messages, change.TS) {
		th.invalidate()
	}
	th.Failed = th.Failed.revised(change)
}

func hasMessage(messages []Message, ts string) bool {
	return ts != "" && slices.ContainsFunc(messages, func(m Message) bool { return m.TS == ts })
}

// add appends the messages that are new. Past the size limit the oldest go,
// except the first, which says what the thread is about.
func (th *threadRecord) add(messages ...Message) {
	if th.Stale {
		return
	}
	for _, m := range messages {
		if !hasMessage(th.Messages, m.TS) {
			th.Messages = append(th.Messages, m)
		}
	}
	size := 0
	for i := len(th.Messages) - 1; i > 0; i-- {
		size += len(th.Messages[i].Text)
		if size > maxHistoryBytes {
			th.drop(1, i+1, "")
			break
		}
	}
}

// drop takes a range of messages out of the cache, and keeps what they point to.
func (th *threadRecord) drop(from, to int, threadTS string) {
	th.Older = th.Older.with(th.Messages[from:to], threadTS)
	th.Older.Files = th.Older.Files[max(len(th.Older.Files)-maxReferences, 0):]
	th.Older.Links = th.Older.Links[max(len(th.Older.Links)-maxReferences, 0):]
	th.Messages = slices.Delete(th.Messages, from, to)
}
