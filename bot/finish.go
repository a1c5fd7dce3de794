package bot

import (
	"cmp"
	"context"
	"net/url"
	"time"
)

// slowTurn is how long somebody may keep watching. After that the answer comes
// as a new message, since an edit notifies nobody.
const slowTurn = 30 * time.Second

// finish delivers the reply, and returns once no draft of it is left.
func (r *Reply) finish(ctx context.Context) error {
	t := r.turn
	c, _ := r.snapshot()
	if err := r.recall(ctx); err != nil {
		return t.Bot.unlessFinal(err)
	}
	var pages []page
	if private, _ := r.mode(); private && !c.empty() {
		if err := r.finishPrivately(ctx, c); err != nil {
			return err
		}
	} else if !c.empty() {
		pages = c.pages()
	}

	r.truncate(len(pages))
	for i, p := range pages {
		if err := r.finishPage(ctx, i, p, i == len(pages)-1); err != nil {
			return cmp.Or(t.Bot.unlessFinal(err), r.retire(ctx))
		}
		r.noteWords()
	}
	if len(pages) > 0 && !r.failed {
		t.remember(r.shown[0].ts, cmp.Or(c.Text, c.Summary))
	}
	for _, f := range t.later {
		if t.ThreadTS != "" {
			if err := t.Upload(ctx, f.key, f.name, f.data); err != nil {
				t.Bot.Log.Warn("file not shared", "turn", t.ID, "error", logSafe(err))
			}
		}
	}
	return r.retire(ctx)
}

// finishPage makes the i-th message show p: by an edit if one can go at once,
// and otherwise by a new message in the draft's stead.
func (r *Reply) finishPage(ctx context.Context, i int, p page, last bool) error {
	t, want := r.turn, shown{text: p.Text}
	edit := func() error {
		return t.Bot.pacer.try(ctx, "chat.update", "", func() error { return r.editPage(ctx, i, p, want) })
	}
	if i < len(r.shown) {
		var err error
		switch newest := i == len(r.shown)-1; {
		case r.shown[i].text == p.Text && p.Text != "" && len(p.Blocks) == 0:
			return nil
		case !newest || r.shown[i].ts == t.ThreadTS: // a new message would be out of place
			if err = persist(ctx, messageTries, edit); code(err) == "" {
				return err
			}
		case !last || time.Since(r.began) < slowTurn:
			if edit() == nil {
				return nil
			}
		}
	}

	ts, existed, err := t.deliver(ctx, replyKey(r.posts), r.place(), i, p)
	if err != nil {
		return err
	}
	r.adopt(i, ts, existed, want)
	if t.ThreadTS == "" {
		t.ThreadTS, t.Thread.Partner, t.Thread.Lang = ts, t.User.ID, t.Lang
	}
	if existed {
		return t.Bot.unlessFinal(persist(ctx, messageTries, edit))
	}
	return nil
}

func (r *Reply) finishPrivately(ctx context.Context, c Content) error {
	t := r.turn
	for i, p := range c.pages() {
		key := "whisper/" + replyKey(i)
		if _, err := Do(ctx, t, key, func() (bool, error) { return true, t.whisper(ctx, key, p, i == 0 && r.whispered != "") }); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reply) place() place { return place{r.turn.Channel, r.turn.ThreadTS} }

// adopt makes the message just posted the i-th of the reply.
func (r *Reply) adopt(i int, ts string, existed bool, holds shown) {
	if existed {
		holds = shown{}
	}
	holds.ts = ts
	r.truncate(i)
	r.shown = append(r.shown, holds)
	r.posts++
}

// truncate retires all but the first n messages.
func (r *Reply) truncate(n int) {
	for len(r.shown) > n {
		last := len(r.shown) - 1
		r.shown, r.retired = r.shown[:last], append(r.retired, r.shown[last].ts)
	}
}

// replace takes a message of an earlier turn away once this reply is complete.
func (r *Reply) replace(ts string) { r.retired = append(r.retired, ts) }

// recall finds the messages that the reply may already have: those of earlier
// attempts at the turn, and one whose answer from Slack was lost.
func (r *Reply) recall(ctx context.Context) error {
	t := r.turn
	for !t.Private {
		key := replyKey(r.posts)
		var p posting
		if !t.journal.get("post/"+key, &p) && (r.recalled || r.posts > 0 || !t.Resumed) {
			break
		}
		if p.TS == "" {
			ts, err := t.find(ctx, key, r.place(), page{Content: Content{Text: r.Text()}})
			if err != nil {
				return err
			}
			if ts == "" {
				t.journal.drop("post/" + key)
				break
			}
			p.TS = ts
			t.journal.stage("post/"+key, p)
		}
		r.adopt(p.Page, p.TS, true, shown{})
		r.worded = r.worded || t.Resumed // nobody is waiting for first words any more
		if t.ThreadTS == "" {
			t.ThreadTS = p.TS
		}
	}
	r.recalled = true
	return nil
}

// retire deletes the messages that are no longer part of the reply. One that
// cannot go at once is emptied meanwhile, if that can.
func (r *Reply) retire(ctx context.Context) error {
	t := r.turn
	for _, ts := range r.retired {
		emptied := false
		err := persist(ctx, messageTries, func() error {
			_, err := t.Bot.attempt(ctx, "chat.delete", url.Values{"channel": {t.Channel}, "ts": {ts}})
			if wait, refused := busy(err); refused && !emptied {
				args := page{Content: Content{Text: "↓"}}.args(t.Channel)
				args.Set("ts", ts)
				_, editErr := t.Bot.attempt(ctx, "chat.update", args)
				if sooner, refused := busy(editErr); refused && sooner < wait {
					return editErr
				}
				emptied = editErr == nil
			}
			return err
		})
		if err != nil && code(err) == "" {
			return err
		}
	}
	return nil
}
