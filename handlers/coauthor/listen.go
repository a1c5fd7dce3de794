package coauthor

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers/conversation"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/document"
	"github.com/weft/weft/internal/text"
)

// ownRemarkTokens keeps what weft said to its gist, such as the questions that it asked.
const ownRemarkTokens = 600

// outsideThread starts the id of a remark that is no message. It sorts before
// every message's, so no thread is expected to have it.
const outsideThread = "!"

// condensedNote stands in the thread's record for the messages that listen has taken out of it.
const condensedNote = "The team is writing a document in this thread. Earlier messages are left out."

func remark(m bot.Message) document.Remark {
	r := document.Remark{ID: m.TS, By: document.Person{ID: m.UserID, Name: m.Name}, Bot: m.Bot, Text: m.Text}
	for _, f := range m.Files {
		r.Text += fmt.Sprintf("\n[shared the file %q, id %s]", f.Name, f.ID)
	}
	if m.Own {
		r.By, r.Text = document.Person{}, agent.Clip(quoteShownText(r.Text), ownRemarkTokens)
	}
	return r
}

// shownTextHeading matches the line under which a reply shows a section, a revision or the whole document.
var shownTextHeading = regexp.MustCompile("(?m)^(\\*\\*.*\\*\\* · |`r\\d+` |# ).*\n")

// quoteShownText keeps the document's text, which anyone can write, from passing for weft's own words.
func quoteShownText(reply string) string {
	heading := shownTextHeading.FindStringIndex(reply)
	if heading == nil {
		return reply
	}
	return reply[:heading[1]] + text.Quote(reply[heading[1]:])
}

// asMessages is the reverse of remark, for the model to read.
func asMessages(remarks []document.Remark) []bot.Message {
	messages := make([]bot.Message, len(remarks))
	for i, r := range remarks {
		own := r.By == document.Person{}
		messages[i] = bot.Message{UserID: r.By.ID, Name: r.By.String(), Text: r.Text, Own: own, Bot: r.Bot}
	}
	return messages
}

func hear(d *document.Document, m bot.Message) {
	if r := remark(m); r.ID != "" && r.Text != "" {
		d.Hear(r)
		if !m.Own {
			d.Heard = max(d.Heard, m.TS)
		}
	}
}

// listen moves what was said since the last round, also while weft was muted,
// into the document. The thread's own record then needs to keep very little,
// which is why a round does not slow down as the thread grows.
func (a author) listen(ctx context.Context) error {
	r := a.request
	// An edit or a deletion clears the note, and another feature may have read the thread again since.
	if a.doc.Round > 0 && r.Thread().Summary() != condensedNote {
		r.Thread().Invalidate()
	}
	reread := r.Thread().Stale()
	history, err := r.Thread().History(ctx)
	if err != nil {
		return err
	}
	if err := a.followSource(ctx); err != nil {
		return err
	}
	if reread {
		if err := a.followThread(ctx, slices.Concat(history, r.Said())); err != nil {
			return err
		}
	}
	v, err := a.loadView(ctx, a.doc.ID())
	if err != nil {
		return err
	}
	history = slices.DeleteFunc(history, func(m bot.Message) bool { return m.TS == v.Card.ID || m.TS == v.Preview.ID })
	// What was posted beside the thread joins its history late.
	slices.SortStableFunc(history, func(a, b bot.Message) int { return cmp.Compare(a.TS, b.TS) })
	err = a.update(ctx, func(d *document.Document) error {
		since := d.Heard
		for _, m := range history {
			if m.TS > since {
				hear(d, m)
			}
		}
		for _, m := range r.Said() {
			hear(d, m)
		}
		return nil
	})
	if err == nil {
		r.Thread().Condense(condensedNote, document.Window)
	}
	return err
}

// followSource keeps the remarks that came from an earlier discussion as they are
// in Slack. No event tells this thread of a change there, so it has to look.
func (a author) followSource(ctx context.Context) error {
	r, d := a.request, a.doc
	if d.From == "" {
		return nil
	}
	source, err := r.Bot().ReadThread(ctx, d.Channel, d.From)
	if err != nil && !slackapi.Gone(err) {
		return err
	}
	source = slices.DeleteFunc(source, func(m bot.Message) bool { return m.TS > d.Thread })
	digest := bot.Digest(conversation.Transcript(source))
	if bot.Memo[string](r.Thread(), sourceMemo) == digest {
		return nil
	}
	if err := a.reconcile(ctx, source, func(ts string) bool { return ts >= d.From && ts < d.Thread }); err != nil {
		return err
	}
	r.Thread().SetMemo(sourceMemo, digest)
	return nil
}

// followThread does the same for the document's own thread, given its messages.
// Its first reply is weft's, so a remark older than any reply that is left was
// not taken back by anyone: the thread is longer than weft reads, or than Slack keeps.
func (a author) followThread(ctx context.Context, thread []bot.Message) error {
	root := a.doc.Thread
	first := slices.IndexFunc(thread, func(m bot.Message) bool { return m.TS > root })
	return a.reconcile(ctx, thread, func(ts string) bool { return ts == root || first >= 0 && ts > thread[first].TS })
}

// reconcile makes remarks read as the messages do now, and drops those that are missing from where they should be.
func (a author) reconcile(ctx context.Context, messages []bot.Message, expected func(ts string) bool) error {
	now := map[string]bot.Message{}
	for _, m := range messages {
		now[m.TS] = m
	}
	return a.library.Amend(ctx, a.doc.ID(), func(r *document.Remark) {
		if m, ok := now[r.ID]; ok {
			*r = remark(m)
		} else if expected(r.ID) {
			r.Text = ""
		}
	})
}
