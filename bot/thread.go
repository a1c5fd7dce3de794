package bot

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/weft/weft/bot/slackapi"
)

// A Thread is a handler's view of what weft remembers of the turn's thread.
// Changes are saved when the turn ends. In a private turn it is empty, and is not saved.
type Thread struct{ turn *Turn }

// Thread returns the turn's thread.
func (t *Turn) Thread() Thread { return Thread{t} }

func (th Thread) change(apply func(*threadRecord)) {
	th.turn.mu.Lock()
	defer th.turn.mu.Unlock()
	apply(th.turn.thread)
}

func read[T any](th Thread, get func(*threadRecord) T) (v T) {
	th.change(func(r *threadRecord) { v = get(r) })
	return v
}

// History returns the conversation after Summary and before the messages being
// answered, reading it from Slack if it is not remembered.
func (th Thread) History(ctx context.Context) ([]Message, error) {
	if th.Stale() {
		if err := th.reload(ctx); err != nil {
			return nil, err
		}
	}
	return read(th, func(r *threadRecord) []Message {
		r.Messages = slices.DeleteFunc(r.Messages, func(m Message) bool { return hasMessage(th.turn.said, m.TS) })
		return cloneMessages(r.Messages)
	}), nil
}

func (th Thread) reload(ctx context.Context) error {
	t := th.turn
	found, err := t.bot.Slack.Replies(ctx, t.place(), "", maxRead)
	if err != nil && !slackapi.ThreadGone(err) {
		return err
	}
	// What followed an edited or retried message has long left the inbox.
	isFresh := t.event.Kind == KindMessage && !t.event.Edited && t.origin == t.id
	found = slices.DeleteFunc(found, func(m slackapi.Message) bool {
		stillInInbox := isFresh && m.TS > t.event.TS && m.BotID == ""
		return stillInInbox || m.Metadata.Tag.Turn == t.id || hasButton(&m, RetryAction)
	})
	t.bot.putTakenInFirst(found)
	messages := t.bot.Messages(ctx, found)
	th.change(func(r *threadRecord) {
		r.invalidate()
		r.Stale, r.Messages = false, messages
		r.add()
	})
	return nil
}

// Reread returns some of the thread's messages as Slack has them now, without those that were deleted.
func (th Thread) Reread(ctx context.Context, stamps []string) ([]Message, error) {
	t := th.turn
	found, err := t.bot.Slack.Replies(ctx, t.place(), "", maxRead)
	if err != nil && !slackapi.ThreadGone(err) {
		return nil, err
	}
	unwanted := func(m slackapi.Message) bool { return !slices.Contains(stamps, m.TS) }
	return t.bot.Messages(ctx, slices.DeleteFunc(found, unwanted)), nil
}

// Stale reports whether History will have to read the thread from Slack.
func (th Thread) Stale() bool { return read(th, func(r *threadRecord) bool { return r.Stale }) }

// Invalidate has the next History read the thread from Slack.
func (th Thread) Invalidate() { th.change((*threadRecord).invalidate) }

// Summary stands for what is older than History.
func (th Thread) Summary() string { return read(th, func(r *threadRecord) string { return r.Summary }) }

// Condense replaces all but the newest keep messages of History with a summary.
// Root, Files and Links are as they were.
func (th Thread) Condense(summary string, keep int) {
	th.change(func(r *threadRecord) {
		r.Summary = summary
		r.drop(0, max(len(r.Messages)-keep, 0), th.turn.event.ThreadTS)
	})
}

func (th Thread) references() references {
	return read(th, func(r *threadRecord) references {
		return r.Older.with(slices.Concat(r.Messages, th.turn.said), th.turn.event.ThreadTS)
	})
}

// Root says who started the thread. Like Files and Links, it may need History to have been called.
func (th Thread) Root() Message {
	return read(th, func(r *threadRecord) Message {
		first := r.Messages[:min(len(r.Messages), 1)]
		return references{Root: r.Older.Root}.with(first, th.turn.event.ThreadTS).Root
	})
}

// Files returns those that have been shared in the thread, oldest first.
func (th Thread) Files() []slackapi.File { return th.references().Files }

// Links returns the words that people have written in the thread and that may be
// addresses, with any punctuation around them.
func (th Thread) Links() []string { return th.references().Links }

// Mute makes weft answer only mentions.
func (th Thread) Mute() { th.change(func(r *threadRecord) { r.Muted = true }) }

// Unmute makes weft answer follow-ups again.
func (th Thread) Unmute() {
	th.change(func(r *threadRecord) { r.Muted, r.NeedsMention = false, false })
}

// AnswerAll says whether weft answers everyone without a mention.
func (th Thread) AnswerAll(on bool) { th.change(func(r *threadRecord) { r.AnswersAll = on }) }

// RequireMention makes weft wait for a mention, without saying so.
func (th Thread) RequireMention() {
	th.change(func(r *threadRecord) { r.NeedsMention, r.NoticeSent = true, true })
}

// Forget erases the thread's record when the turn ends.
func (th Thread) Forget() { th.change(func(*threadRecord) { th.turn.forget = true }) }

// NoteAnswer says that the reply is an agent's. It overtakes a turn that failed, whose Retry button then goes.
func (th Thread) NoteAnswer() { th.change(func(*threadRecord) { th.turn.answered = true }) }

// HasFailed reports whether there is a turn for RetryFailed to run again.
func (th Thread) HasFailed() bool {
	return read(th, func(r *threadRecord) bool { return r.Failed != nil })
}

// FailedFiles returns the files that came with that turn.
func (th Thread) FailedFiles() []slackapi.File {
	return read(th, func(r *threadRecord) []slackapi.File { return r.Failed.files() })
}

// Memo returns what a handler noted about the thread under key, or the zero value.
func Memo[T any](th Thread, key string) T {
	return read(th, func(r *threadRecord) T { return decodeMemo[T](r, key) })
}

// SetMemo notes something about the thread for as long as it is remembered.
func (th Thread) SetMemo(key string, v any) { ChangeMemo(th, key, func(any) any { return v }) }

// ChangeMemo replaces a memo with what edit makes of it. edit must not use the thread.
func ChangeMemo[T any](th Thread, key string, edit func(T) T) {
	th.change(func(r *threadRecord) {
		if r.Memos == nil {
			r.Memos = map[string]json.RawMessage{}
		}
		r.Memos[key], _ = json.Marshal(edit(decodeMemo[T](r, key)))
	})
}

func decodeMemo[T any](r *threadRecord, key string) (v T) {
	_ = json.Unmarshal(r.Memos[key], &v) // a memo is a cache, which may be absent
	return v
}
