package coauthor

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/document"
	"github.com/weft/weft/internal/words"
	"github.com/weft/weft/store"
)

const (
	maxListed   = 50
	maxOnHome   = 10
	discardKind = "document deletion"
)

// visible returns up to limit of the documents that match and that a person may see, the latest first.
func (c *coauthor) visible(ctx context.Context, u bot.User, limit int, match func(document.Summary) bool) (found []document.Summary, more bool, _ error) {
	all, err := c.library.List(ctx)
	if err != nil {
		return nil, false, err
	}
	may := map[string]bool{}
	for _, d := range all {
		if !match(d) {
			continue
		}
		if _, known := may[d.Channel]; !known {
			if may[d.Channel], err = c.maySee(ctx, u, d.Channel); err != nil {
				return nil, false, err
			}
		}
		if may[d.Channel] && len(found) == limit {
			return found, true, nil
		}
		if may[d.Channel] {
			found = append(found, d)
		}
	}
	return found, false, nil
}

// maySee reports whether a person can open a channel in Slack.
func (c *coauthor) maySee(ctx context.Context, u bot.User, channel string) (bool, error) {
	ch, err := c.mux.Bot.Channel(ctx, channel)
	if err != nil || !ch.Private && !u.Guest && !u.External {
		return err == nil, err
	}
	for page := (slack.GetUsersInConversationParameters{ChannelID: channel, Limit: 1000}); ; {
		members, next, err := c.mux.Bot.Slack.GetUsersInConversationContext(ctx, &page)
		if bot.Gone(err) {
			return false, nil
		}
		if member := slices.Contains(members, u.ID); err != nil || member || next == "" {
			return member, err
		}
		page.Cursor = next
	}
}

func (c *coauthor) list(ctx context.Context, call *handlers.Call) error {
	found, more, err := c.visible(ctx, call.User, maxListed, func(d document.Summary) bool {
		return strings.Contains(strings.ToLower(d.Title), strings.ToLower(call.Rest))
	})
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return call.Tell(words.DocNoneListed)
	}
	var lines []string
	for _, d := range found {
		lines = append(lines, "- ["+document.Literal(d.Title)+"]("+c.link(d.Place)+") · "+summary(d, call.Lang))
	}
	call.Say(strings.Join(lines, "\n"))
	if more {
		return call.Tell(words.DocMoreListed, maxListed)
	}
	return call.Tell(words.DocResume)
}

func summary(d document.Summary, lang words.Lang) string {
	return words.DocSummary.In(lang, d.Stage.Phrase(), d.Completeness, d.Updated.UTC().Format("2006-01-02"))
}

// home lists the unfinished documents in which the viewer has a part.
func (c *coauthor) home(ctx context.Context, t *bot.Turn) ([]slack.Block, error) {
	found, _, err := c.visible(ctx, t.User, maxOnHome, func(d document.Summary) bool {
		return d.Stage != document.Done && slices.Contains(d.People, t.User.ID)
	})
	blocks := []slack.Block{slack.NewHeaderBlock(bot.Plain(words.DocYourDrafts.In(t.Lang)))}
	for _, d := range found {
		blocks = append(blocks, bot.Section("*<"+c.link(d.Place)+"|"+bot.Escape(d.Title)+">*\n"+summary(d, t.Lang)))
	}
	if len(found) == 0 {
		blocks = append(blocks, bot.Note(words.DocNoneListed.In(t.Lang)))
	}
	return blocks, err
}

// discard asks whoever started the document, or an admin, to confirm its deletion.
func (s *session) discard(ctx context.Context, _ order) error {
	id, err := json.Marshal(s.doc.ID())
	if err != nil {
		return err
	}
	approvers := []string{s.doc.Starter.ID}
	if s.turn.User.Admin {
		approvers = []string{s.turn.User.ID}
	}
	s.drawn = true
	return s.mux.Confirm(ctx, s.turn, "discard", handlers.Request{Kind: discardKind, Data: id, Approvers: approvers,
		Summary: words.DocDiscardAsk.In(s.turn.Lang, document.Literal(s.doc.Title)), Button: words.DocDiscard})
}

func (c *coauthor) discardNow(ctx context.Context, t *bot.Turn, request handlers.Confirmation) (string, error) {
	var id string
	if err := json.Unmarshal(request.Data, &id); err != nil {
		return "", err
	}
	s, err := c.load(ctx, t, id)
	if err != nil {
		return "", err
	}
	v, err := s.view(ctx)
	if err != nil {
		return "", err
	}
	if v.Canvas.ID != "" {
		if err := t.Bot.Slack.DeleteCanvasContext(ctx, v.Canvas.ID); err != nil && bot.Refusal(err) == "" {
			return "", err
		}
	}
	for _, ts := range []string{v.Card.ID, v.Preview.ID} {
		if ts != "" {
			err = errors.Join(err, t.Bot.Delete(ctx, bot.Ref{Channel: t.Channel, TS: ts}))
		}
	}
	release(t)
	err = errors.Join(err, c.library.Delete(ctx, id), store.Apply(ctx, c.mux.Store, store.Delete(viewKey(id))))
	return words.DocDiscarded.In(t.Lang), err
}

// forget erases what was said in the thread, also from documents that grew out
// of it. The thread's own document is the team's work, so its deletion is put to them.
func (c *coauthor) forget(ctx context.Context, t *bot.Turn) error {
	all, err := c.library.List(ctx)
	if err != nil {
		return err
	}
	for _, d := range all {
		own := d.Place == here(t)
		if !own && (d.Channel != t.Channel || d.From != t.ThreadTS) {
			continue
		}
		err := c.library.Amend(ctx, d.ID(), func(r *document.Remark) {
			if own || r.ID < d.Thread {
				r.Text = ""
			}
		})
		if err != nil {
			return err
		}
		if own {
			s, err := c.load(ctx, t, d.ID())
			if err != nil {
				return err
			}
			if err := s.discard(ctx, order{}); err != nil {
				return err
			}
		}
	}
	return nil
}
