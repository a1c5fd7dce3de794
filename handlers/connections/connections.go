// Package connections is where people sign in to MCP servers, and out again.
//
// An expert who lacks an account asks for one, and its turn ends (ask.go). The
// Connect button opens a form with the link to sign in at (form.go). The browser's
// last address comes back through that form, or to PUBLIC_URL (callback.go). A job
// then fetches the tokens (finish.go), and carries on with the requests that waited (waiting.go).
// Package oauth keeps the tokens, and this one never sees them.
//
// The package owns these records, each for a day:
//
//	connect/<id>                      a request that waits for a sign-in
//	invited/<owner>/<server>/<date>   that Connect buttons have gone out by DM
package connections

import (
	"context"
	"errors"
	"slices"

	"github.com/slack-go/slack"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/tools/mcp/oauth"
)

const (
	connectClick    = "connections.connect"
	linkClick       = "connections.link"
	disconnectClick = "connections.disconnect"
	// disconnectSharedClick is apart, since a server that has left mcp.json no longer says whose its account is.
	disconnectSharedClick = "connections.disconnect_shared"
	pasteForm             = "connections.paste"

	inviteJob = "connections.invite" // sends Connect buttons to those who are not there
	finishJob = "connections.finish" // fetches the tokens
	resumeJob = "connections.resume" // carries on with a request
)

// Connections are people's accounts on MCP servers, as Slack shows them.
type Connections struct {
	Bot      *bot.Bot
	Accounts *oauth.Accounts
	// Servers returns those that take a sign-in, as mcp.json is now.
	Servers func() []oauth.Server
}

// Feature returns the buttons, form and jobs of signing in, and its part of Home.
func (c *Connections) Feature() handlers.Feature {
	return handlers.Feature{
		Name: "connections",
		Clicks: []handlers.Click{
			{Action: connectClick, Immediate: true, Run: c.connect},
			{Action: disconnectClick, Immediate: true, Run: c.disconnectOwn},
			{Action: disconnectSharedClick, Immediate: true, Run: c.disconnectShared},
		},
		Forms:  map[string]handlers.FormFunc{pasteForm: c.paste},
		Jobs:   map[string]handlers.Func{inviteJob: c.invite, finishJob: c.finish, resumeJob: resume},
		Home:   c.homeSection,
		Forget: forget,
	}
}

// server returns the server of a name. If there is none, it has only that name.
func (c *Connections) server(name string) (oauth.Server, error) {
	servers := c.Servers()
	i := slices.IndexFunc(servers, func(s oauth.Server) bool { return s.Name == name })
	if i < 0 {
		return oauth.Server{Name: name}, msgServerGone.Err(name)
	}
	return servers[i], nil
}

// serverFor is server for a person who is about to sign in.
func (c *Connections) serverFor(u slackapi.User, name string) (oauth.Server, error) {
	s, err := c.server(name)
	if s.Shared && !u.Admin {
		return s, msgAdminsOnly.Err(name)
	}
	return s, err
}

func (c *Connections) isConnected(ctx context.Context, s oauth.Server, owner string) (bool, error) {
	_, err := c.Accounts.ID(ctx, s, owner)
	if errors.Is(err, oauth.ErrNotConnected) {
		return false, nil
	}
	return err == nil, err
}

// withButton returns a message with a Connect button.
func withButton(markdown, server string, lang i18n.Lang) slackfmt.Content {
	button := slackfmt.Button(msgConnect.In(lang), connectClick, server)
	return slackfmt.Content{Text: markdown, Blocks: []slack.Block{slackfmt.Buttons(button)}}
}
