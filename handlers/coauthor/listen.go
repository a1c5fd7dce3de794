package coauthor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/document"
)

// ownRemarkTokens keeps what weft said to its gist, such as the questions that it asked.
const ownRemarkTokens = 600

func remark(m bot.Message) document.Remark {
	r := document.Remark{ID: m.TS, By: document.Person{ID: m.UserID, Name: m.Name}, Text: m.Text}
	for _, f := range m.Files {
		r.Text += fmt.Sprintf("\n[shared the file %q]", f.Name)
	}
	if m.Own {
		r.By, r.Text = document.Person{}, agent.Clip(r.Text, ownRemarkTokens)
	}
	return r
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
func (s *session) listen(ctx context.Context) error {
	t := s.turn
	reread := t.Thread.Stale
	history, err := t.History(ctx)
	if err != nil {
		return err
	}
	if reread {
		if err := s.reconcile(ctx, slices.Concat(history, t.Said)); err != nil {
			return err
		}
	}
	err = s.update(ctx, func(d *document.Document) error {
		since := d.Heard
		for _, m := range history {
			if m.TS > since || m.Own && !reread {
				hear(d, m)
			}
		}
		for _, m := range t.Said {
			hear(d, m)
		}
		return nil
	})
	if err == nil {
		// The tools that read files and links find them in these messages.
		const maxKept = 50
		kept := slices.DeleteFunc(history, func(m bot.Message) bool { return m.Own || m.Files == nil && !strings.Contains(m.Text, "://") })
		t.Thread.Messages = kept[max(len(kept)-maxKept, 0):]
	}
	return err
}

// reconcile follows edits and deletions, given the thread as Slack has it now.
// What is older than its oldest reply was not deleted by anyone: it came from
// another thread, or the workspace's retention has hidden it.
func (s *session) reconcile(ctx context.Context, thread []bot.Message) error {
	now, oldest := map[string]bot.Message{}, ""
	for _, m := range thread {
		if now[m.TS] = m; m.TS > s.doc.Thread && (oldest == "" || m.TS < oldest) {
			oldest = m.TS
		}
	}
	return s.library.Amend(ctx, s.doc.ID(), func(r *document.Remark) {
		if m, ok := now[r.ID]; ok {
			*r = remark(m)
		} else if oldest != "" && r.ID > oldest {
			r.Text = ""
		}
	})
}
