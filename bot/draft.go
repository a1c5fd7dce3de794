package bot

import (
	"context"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/weft/weft/internal/words"
)

const (
	// gather is how long the first words wait for more, or for the whole of a quick answer.
	gather = 15 * time.Millisecond
	// A placeholder is posted after patience if no reaction could be added, and
	// otherwise after longPatience, since it brings the Stop button.
	patience     = 1500 * time.Millisecond
	longPatience = 5 * time.Second
	// Progress is shown soon after the first words, and then at a pace that
	// depends on how much of the workspace's budget is left.
	firstEdit   = 500 * time.Millisecond
	briskEdits  = 1200 * time.Millisecond
	steadyEdits = 2500 * time.Millisecond
	// minReserve is how many edits progress always leaves for finished answers.
	minReserve = 10
	// privateEdits is the pace of progress through a response_url.
	privateEdits = 4 * time.Second
)

// follow keeps a draft of the reply up to date until the returned function is
// called, which waits for any call in flight: one cut short might or might not have posted.
func (r *Reply) follow(ctx context.Context) (stop func()) {
	t := r.turn
	r.lang = t.Lang
	// In a thread where weft hears everything, it may well have nothing to say.
	quiet := t.Kind == Said && !t.Mention && t.Thread.Attentive
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		r.progress(ctx, quit, quiet)
	}()
	return func() { close(quit); <-done }
}

func (r *Reply) progress(ctx context.Context, quit <-chan struct{}, quiet bool) {
	timer := time.NewTimer(gather)
	defer timer.Stop()
	defer r.countDraft(false)
	reacted := false
	for {
		select {
		case <-quit:
			return
		case <-r.wake:
			if !r.worded {
				timer.Reset(gather)
			}
			continue
		case <-timer.C:
		}

		c, status := r.snapshot()
		private, held := r.mode()
		blank := strings.TrimSpace(c.Text) == "" && status == ""
		waited := time.Since(r.began)
		switch {
		case held || blank && (private || quiet):
		case private:
			timer.Reset(r.showPrivately(ctx, c.Text, status))
		case blank && len(r.shown) == 0 && reacted && waited < longPatience:
			timer.Reset(longPatience - waited)
		case blank && len(r.shown) == 0 && waited < patience:
			err := r.react(ctx)
			reacted = err == nil
			if wait, refused := busy(err); refused {
				timer.Reset(min(wait, patience-waited))
			} else {
				timer.Reset(patience - waited)
			}
		default:
			timer.Reset(r.showDraft(ctx, c.Text, status))
		}
	}
}

// react shows that a message has been seen, if the budget allows.
func (r *Reply) react(ctx context.Context) error {
	t := r.turn
	if t.Kind != Said || t.Resumed {
		return errors.ErrUnsupported
	}
	_, err := t.Bot.pacer.spare(ctx, "reactions.add", 0, func() error {
		_, err := t.Bot.call(ctx, "reactions.add", url.Values{"channel": {t.Channel}, "timestamp": {t.TS}, "name": {"eyes"}})
		return err
	})
	return err
}

// showDraft takes one step toward showing the text, and returns when to take the next.
func (r *Reply) showDraft(ctx context.Context, text, status string) time.Duration {
	t := r.turn
	if err := r.recall(ctx); err != nil {
		return steadyEdits
	}
	hasWords := strings.TrimSpace(text) != ""
	pages := Content{Text: text}.pages()
	// Messages are completed in order, so the first that differs is the one to work on.
	i := 0
	for i < len(pages)-1 && i < len(r.shown) && r.shown[i].text == pages[i].Text {
		i++
	}
	p, want := pages[i], shown{text: pages[i].Text}
	if i == len(pages)-1 {
		want = shown{draft: "\x00" + p.Text + "\x00" + status}
		p = r.withControls(p, status)
	}

	next := firstEdit
	var err error
	switch {
	case i == len(r.shown):
		err = r.postPage(ctx, i, p, want)
	case r.shown[i].draft == want.draft && want.draft != "", !hasWords && t.Resumed: // keep the words from before the crash
	case hasWords && !r.worded:
		err = t.Bot.pacer.try(ctx, "chat.update", "", func() error { return r.editPage(ctx, i, p, want) })
	default:
		var left float64
		left, err = t.Bot.pacer.spare(ctx, "chat.update", max(int(t.Bot.drafts.Load()), minReserve), func() error { return r.editPage(ctx, i, p, want) })
		if next = steadyEdits; left > 0.8 {
			next = briskEdits
		}
	}
	if wait, refused := busy(err); refused {
		return wait
	}
	if code(err) == code(errThreadGone) {
		t.stop(err)
	}
	if err != nil {
		return steadyEdits // finish deals with whatever is wrong
	}
	r.countDraft(true)
	if hasWords {
		r.noteWords()
	}
	return next
}

// withControls adds what marks a page as a draft.
func (r *Reply) withControls(p page, status string) page {
	lang := r.lang
	if strings.TrimSpace(p.Text) == "" {
		p.Text = "_" + words.Working.In(lang) + "_"
	}
	if status != "" {
		p.Blocks = append(p.Blocks, slack.NewContextBlock("", Plain(Shorten(status, maxSection/2))))
	}
	p.Blocks = append(p.Blocks, Buttons(Button(words.Stop.In(lang), stopAction, r.turn.ID)))
	return p
}

func (r *Reply) postPage(ctx context.Context, i int, p page, want shown) error {
	ts, existed, err := r.turn.post(ctx, replyKey(r.posts), r.place(), i, p)
	if err != nil {
		return err
	}
	r.adopt(i, ts, existed, want)
	return r.turn.journal.flush(ctx)
}

func (r *Reply) editPage(ctx context.Context, i int, p page, want shown) error {
	t := r.turn
	args := p.args(t.Channel)
	want.ts = r.shown[i].ts
	args.Set("ts", want.ts)
	_, err := t.write(ctx, "chat.update", args)
	if _, refused := busy(err); err == nil {
		r.shown[i] = want
	} else if !refused {
		r.shown[i] = shown{ts: want.ts} // it may hold either
	}
	return err
}

// showPrivately shows progress through the response_url, leaving it uses for the result.
func (r *Reply) showPrivately(ctx context.Context, text, status string) time.Duration {
	t := r.turn
	if left := firstEdit - time.Since(r.began); left > 0 {
		return left
	}
	if now := joinPresent([]string{text, status}, "\n\n"); t.ResponseURL != "" && t.responses.Load() < 2 && now != r.whispered {
		_ = t.whisper(ctx, "progress", Content{Text: now}.pages()[0], r.whispered != "") // progress is optional
		r.whispered = now
	}
	return privateEdits
}

func (r *Reply) countDraft(open bool) {
	if open == r.counted {
		return
	}
	if r.counted = open; open {
		r.turn.Bot.drafts.Add(1)
	} else {
		r.turn.Bot.drafts.Add(-1)
	}
}

func (r *Reply) noteWords() {
	if !r.worded {
		r.worded = true
		r.turn.Bot.Metrics.FirstWords.Observe(time.Since(r.began).Seconds())
	}
}

const firstReply = "reply.0"

func replyKey(n int) string { return "reply." + strconv.Itoa(n) }
