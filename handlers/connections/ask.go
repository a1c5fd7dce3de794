package connections

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/tools/mcp/oauth"
	"github.com/weft/weft/store"
)

const maxInvited = 20

// What the model is told.
const (
	askerNote  = "Not done: the asker must first sign in to %s, and has been sent a private Connect button. "
	adminsNote = "Not done: an admin must first sign in to %s, and the admins have been sent a Connect button. "
	justNote   = "Not done yet: %s has only just been connected. "
	waitsNote  = "weft will carry on by itself afterwards. "
	endNote    = "Do not try again or wait: say this in one sentence."
)

// Ask has someone sign in to a server that the request needs, and returns what to tell the model.
func (c *Connections) Ask(ctx context.Context, r *handlers.Request, server string) (agent.Result, error) {
	return handlers.Cached(r, "connect/"+server, func() (agent.Result, error) {
		s, err := c.server(server)
		if err != nil {
			return agent.Result{}, err
		}
		note, err := c.ask(ctx, r, s)
		if err != nil {
			return agent.Result{}, err
		}
		return agent.Result{Text: note + endNote}, nil
	})
}

func (c *Connections) ask(ctx context.Context, r *handlers.Request, s oauth.Server) (note string, _ error) {
	mayConnect := !s.Shared || r.User().Admin
	note = fmt.Sprintf(adminsNote, s.Name)
	if mayConnect {
		note = fmt.Sprintf(askerNote, s.Name)
	}
	// A scheduled run has no thread to carry on in. Its next run has the account.
	if r.Destination() != bot.InThread {
		return note, c.showButton(ctx, r, s, mayConnect)
	}
	if err := wait(ctx, r, s); err != nil {
		return "", err
	}
	owner := s.Owner(r.User().ID)
	connected, err := c.isConnected(ctx, s, owner)
	switch {
	case err != nil:
		return "", err
	case connected: // since the expert was given its tools, and so before the request was there to be released
		return fmt.Sprintf(justNote, s.Name) + waitsNote, c.release(ctx, s, owner)
	}
	return note + waitsNote, c.showButton(ctx, r, s, mayConnect)
}

// showButton shows it to the asker if they are there and may use it. Otherwise
// it goes out by DM, at most once a day for each sign-in that is needed.
func (c *Connections) showButton(ctx context.Context, r *handlers.Request, s oauth.Server, mayConnect bool) error {
	if mayConnect && r.Destination() != bot.InNewThread {
		return r.PostPrivate(ctx, "connect/"+s.Name, withButton(invitation(s, r.Lang()), s.Name, r.Lang()))
	}
	return c.Bot.Enqueue(ctx, bot.Event{
		ID:     inviteJob + "/" + r.ID() + "/" + s.Name,
		Action: inviteJob, Value: s.Name, UserID: r.User().ID, Private: true,
	})
}

func invitation(s oauth.Server, lang i18n.Lang) string {
	if s.Shared {
		return msgNeedsShared.In(lang, text.Inline(s.Name))
	}
	return msgNeedsOwn.In(lang, text.Inline(s.Name))
}

// invitedKey names the record that today's Connect buttons for an account have gone out.
func invitedKey(r *handlers.Request, s oauth.Server) string {
	return "invited/" + account(s, s.Owner(r.User().ID)) + "/" + r.Now().Format(time.DateOnly)
}

func (c *Connections) invite(ctx context.Context, r *handlers.Request) error {
	s, err := c.server(r.Event().Value)
	if err != nil {
		return nil //nolint:nilerr // a server that has gone needs no account
	}
	first := store.Put(invitedKey(r, s), true, 24*time.Hour)
	first.If = store.Absent
	if err := r.Commit(ctx, "first", first); errors.Is(err, store.ErrConflict) {
		return nil
	} else if err != nil {
		return err
	}
	ids := []string{r.User().ID}
	if s.Shared {
		ids, err = c.Bot.Slack.Admins(ctx)
	}
	if err != nil {
		return err
	}
	people, err := c.Bot.Slack.Users(ctx, ids[:min(len(ids), maxInvited)])
	for _, u := range people {
		lang := c.Bot.Lang(u, "")
		_, failure := r.DM(ctx, u.ID, u.ID, withButton(invitation(s, lang), s.Name, lang))
		err = errors.Join(err, failure)
	}
	return err
}
