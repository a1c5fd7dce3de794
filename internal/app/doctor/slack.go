package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slack-go/slack"
	"go.yaml.in/yaml/v3"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/store"
)

const slackTimeout = 20 * time.Second

// checkSlack returns the id of the bot token's workspace, if Slack accepts the token.
func (d Doctor) checkSlack(ctx context.Context, r *report) (workspace string) {
	if err := d.Slack.CheckTokens(); err != nil {
		r.add(broken, "Slack tokens", "%v", err)
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, slackTimeout)
	defer cancel()
	api := slack.New(d.Slack.BotToken, slack.OptionAppLevelToken(d.Slack.AppToken), slack.OptionAPIURL(d.Slack.APIURL))

	var app string
	self, err := api.AuthTestContext(ctx)
	if err != nil {
		r.add(broken, "Slack bot", "%s", explain(err, "SLACK_BOT_TOKEN", "copy it again from the app's OAuth & Permissions page"))
	} else {
		workspace = self.TeamID
		r.add(fine, "Slack bot", "@%s in %s (%s)", self.User, self.Team, workspace)
		d.checkScopes(r, self.Header.Get("X-OAuth-Scopes"))
		// This needs users:read, whose absence has just been reported.
		if info, err := api.GetBotInfoContext(ctx, slack.GetBotInfoParameters{Bot: self.BotID}); err == nil {
			app = info.AppID
		}
	}

	switch h, err := slackapi.Greet(ctx, api); {
	case err != nil:
		r.add(broken, "Slack socket", "%s", explain(err, "SLACK_APP_TOKEN", "generate one with the scope connections:write on the app's Basic Information page"))
	case h.Type != "hello":
		r.add(broken, "Slack socket", "Slack closed it (%s): "+
			"turn Socket Mode on in the app's settings, and run at most four replicas", h.Reason)
	case app != "" && h.Info.App != "" && app != h.Info.App:
		r.add(broken, "Slack socket", "SLACK_APP_TOKEN is of app %s and SLACK_BOT_TOKEN of app %s: take both from the same app", h.Info.App, app)
	case h.Connections > 1:
		r.add(notable, "Slack socket", "connects; other open sockets: %d. Each running weft has two; "+
			"stop any other program that uses this app, or it takes a share of the messages", h.Connections-1)
	default:
		r.add(fine, "Slack socket", "connects")
	}
	return workspace
}

// explain tells a token that Slack refused from a Slack that was not reached.
func explain(err error, setting, fix string) string {
	if _, refused := errors.AsType[slack.SlackErrorResponse](err); refused {
		return fmt.Sprintf("Slack refused %s (%v): %s", setting, err, fix)
	}
	return fmt.Sprintf("no answer from Slack (%v): check SLACK_API_URL, and that the network or HTTPS_PROXY lets HTTPS and WebSockets out", err)
}

func (d Doctor) checkScopes(r *report, header string) {
	const subject = "Slack scopes"
	var manifest struct {
		OAuth struct{ Scopes struct{ Bot []string } } `yaml:"oauth_config"`
	}
	if err := yaml.Unmarshal(d.Manifest, &manifest); err != nil {
		r.add(broken, subject, "manifest.yaml: %v", err)
		return
	}
	granted, needed := strings.Fields(strings.ReplaceAll(header, ",", " ")), manifest.OAuth.Scopes.Bot
	switch missing, spare := without(needed, granted), without(granted, slices.Concat(needed, panelScopes)); {
	case len(granted) == 0:
		r.add(notable, subject, "Slack did not list them, so they were not checked")
	case len(missing) > 0:
		r.add(broken, subject, "missing %s: add them on the app's OAuth & Permissions page, and reinstall the app", strings.Join(missing, ", "))
	case len(spare) > 0:
		r.add(notable, subject, "all are granted, and also %s, which weft does not use", strings.Join(spare, ", "))
	default:
		r.add(fine, subject, "all %d are granted", len(needed))
	}
	if len(granted) > 0 {
		checkPanel(r, granted)
	}
}

// panelScopes are those that manifest-agent.yaml adds.
var panelScopes = []string{"assistant:write", "search:read.public"}

func checkPanel(r *report, granted []string) {
	const subject, fix = "Slack panel", "paste manifest-agent.yaml under App Manifest, reinstall the app and restart weft"
	switch missing := without(panelScopes, granted); len(missing) {
	case 0:
		r.add(fine, subject, "the agent panel and Slack's own search are on")
	case len(panelScopes):
		r.add(notable, subject, "off. It adds suggested prompts, the open channel as context, Slack's Stop button and "+
			"a search of all public channels.\nIt locks guests out, and may need a paid plan. To turn it on, %s", fix)
	default:
		r.add(notable, subject, "partly on, without %s: %s", strings.Join(missing, ", "), fix)
	}
}

// checkEvents looks for a sign of the events that the first release's manifest
// lacks. Slack does not tell a bot which events it subscribes to.
func checkEvents(ctx context.Context, r *report, s store.Store) {
	if slackapi.HasHeardOfPeople(ctx, s) {
		r.add(fine, "Slack events", "changes to people are arriving")
		return
	}
	r.add(notable, "Slack events", "no change to a person has arrived lately, as is usual in a new or small workspace.\n"+
		"If the app's manifest lacks user_change, paste the current one: weft then hears of new admins and groups at once")
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}
