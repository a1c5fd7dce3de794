package connections

import (
	"context"
	"slices"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/tools/mcp/oauth"
	"github.com/weft/weft/store"
)

const (
	waitingPrefix = "connect/"
	waitsFor      = 24 * time.Hour

	resumeNote = "[The sign-in is done. Carry on with the request that was waiting for it, " +
		"without repeating what was already done.]"
)

// What one person has asked in one thread is waiting, and is carried on with once any
// of its accounts is connected. There is one record for it all, so that there is one answer.
type waiting struct {
	Turn     string       `json:"turn"` // the last that needed an account
	Asker    string       `json:"asker"`
	Channel  string       `json:"channel"`
	Thread   string       `json:"thread"`
	Lang     i18n.Lang    `json:"lang,omitempty"`
	Viewing  slackapi.Ref `json:"viewing,omitzero"`
	Accounts []string     `json:"accounts"`
	// Asked names the messages. Their text is read again, since they may be edited or deleted.
	Asked []string `json:"asked,omitempty"`
	// ResumedBy is the origin of the turn that has begun to answer it. If that fails, only its Retry goes on.
	ResumedBy string `json:"resumed_by,omitempty"`
}

func (w waiting) key() string { return waitingPrefix + bot.Digest(w.Asker, w.Channel, w.Thread) }

// account names an owner's account on a server.
func account(s oauth.Server, owner string) string { return owner + "/" + bot.Digest(s.Name) }

// wait keeps the request until a server is connected.
func wait(ctx context.Context, r *handlers.Request, s oauth.Server) error {
	now := waiting{
		Turn: r.ID(), Asker: r.User().ID, Channel: r.Channel(), Thread: r.ThreadTS(),
		Lang: r.Lang(), Viewing: r.Event().Viewing,
	}
	var asked []string
	for _, m := range r.Said() {
		if m.UserID == now.Asker && m.TS != "" {
			asked = append(asked, m.TS)
		}
	}
	r.IfStopped(store.Delete(now.key()))
	_, err := store.Update(ctx, r.Bot().Store, now.key(), waitsFor, func(w *waiting) error {
		if w.ResumedBy != "" && w.ResumedBy != r.Origin() {
			*w = waiting{}
		}
		now.Accounts = union(w.Accounts, account(s, s.Owner(now.Asker)))
		now.Asked = union(w.Asked, asked...)
		*w = now
		return nil
	})
	return err
}

func union(set []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(set, more))))
}

// release starts a turn for each request that waits for an owner's account.
func (c *Connections) release(ctx context.Context, s oauth.Server, owner string) error {
	all, err := store.LoadAll[waiting](ctx, c.Bot.Store, waitingPrefix)
	if err != nil {
		return err
	}
	for _, w := range all {
		if !slices.Contains(w.Accounts, account(s, owner)) {
			continue
		}
		err := c.Bot.Enqueue(ctx, bot.Event{
			ID: w.key() + "/" + w.Turn, Action: resumeJob, Value: w.key(),
			UserID: w.Asker, Channel: w.Channel, ThreadTS: w.Thread, Lang: w.Lang, Viewing: w.Viewing,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// resume answers a request that has waited, in a turn of its asker's.
func resume(ctx context.Context, r *handlers.Request) error {
	s, key := r.Bot().Store, r.Event().Value
	w, err := bot.Step(ctx, r.Turn, "waiting", func() (waiting, error) {
		return store.Update(ctx, s, key, waitsFor, func(w *waiting) error {
			if w.Turn == "" {
				return store.ErrNotFound
			}
			w.ResumedBy = r.Origin()
			return nil
		})
	})
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	r.IfStopped(store.Delete(key))
	if err := w.answer(ctx, r); err != nil {
		return err // the record stays, for a Retry
	}
	now, _, err := store.Load[waiting](ctx, s, key)
	if err == nil && now.Turn == w.Turn { // otherwise this very turn has had to ask again
		r.AtEnd(store.Delete(key))
	}
	return store.IgnoreNotFound(err)
}

// answer carries on with the request as it now reads, unless all of it has been deleted.
func (w waiting) answer(ctx context.Context, r *handlers.Request) error {
	if len(w.Asked) > 0 {
		standing, err := r.Thread().Reread(ctx, w.Asked)
		if err != nil || len(standing) == 0 {
			return err
		}
		defer r.Restate(standing)()
	}
	return r.Answer(ctx, handlers.Task{Instruction: resumeNote})
}

// forget erases the thread's waiting requests.
func forget(ctx context.Context, r *handlers.Request) error {
	all, err := store.LoadAll[waiting](ctx, r.Bot().Store, waitingPrefix)
	for _, w := range all {
		if w.Channel == r.Channel() && w.Thread == r.ThreadTS() {
			r.AtEnd(store.Delete(w.key()))
		}
	}
	return err
}
