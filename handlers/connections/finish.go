package connections

import (
	"context"
	"encoding/json"

	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/handlers/audit"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/tools/mcp/oauth"
	"github.com/weft/weft/store"
)

// finish fetches the tokens of a sign-in that has come back, and tells its person how that went.
func (c *Connections) finish(ctx context.Context, r *handlers.Request) error {
	var in oauth.SignIn
	if err := json.Unmarshal([]byte(r.Event().Value), &in); err != nil {
		return err
	}
	lang := r.Lang()
	outcome := msgConnected.In(lang, in.Server)
	message := slackfmt.Content{Text: text.Inline(outcome)}
	if err := c.complete(ctx, r, in); i18n.IsUserError(err) {
		outcome = i18n.Explain(err, lang)
		message = withButton(text.Inline(outcome), in.Server, lang)
	} else if err != nil {
		return err
	}
	if c.Accounts.ReturnsByItself() { // the form is still open
		c.show(ctx, in.Form, notice(outcome, lang))
	}
	if _, err := r.DM(ctx, "outcome", in.Person, message); err != nil {
		return err
	}
	return r.RedrawHome(ctx)
}

func (c *Connections) complete(ctx context.Context, r *handlers.Request, in oauth.SignIn) error {
	s, err := c.serverFor(r.User(), in.Server)
	if err != nil {
		return err
	}
	if err := c.Accounts.Finish(ctx, s, in); err != nil {
		return err
	}
	if err := audit.Record(ctx, r, "connect", subject(s.Name, in.Owner)); err != nil {
		return err
	}
	r.AtEnd(store.Delete(invitedKey(r, s)))
	return c.release(ctx, s, in.Owner)
}

// subject names an account in the audit log.
func subject(server, owner string) string {
	if owner == oauth.Shared {
		return server + " (shared)"
	}
	return server
}
