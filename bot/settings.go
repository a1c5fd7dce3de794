package bot

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// Settings say how to reach Slack and whom to serve.
type Settings struct {
	BotToken string `env:"SLACK_BOT_TOKEN" secret:"true" help:"The Bot User OAuth Token (xoxb-…), from the app's OAuth & Permissions page."`
	AppToken string `env:"SLACK_APP_TOKEN" secret:"true" help:"An app-level token (xapp-…) with connections:write, from the app's Basic Information page."`
	APIURL   string `env:"SLACK_API_URL" envDefault:"https://slack.com/api/" help:"Where Slack's Web API is, for GovSlack or a simulator."`

	Admins          []string `env:"ADMIN_USERS" help:"Ids of people who are admins of weft, besides the workspace's admins and owners."`
	AllowedUsers    []string `env:"ALLOWED_USERS" help:"If set, only these people (ids) and admins may use weft."`
	AllowedChannels []string `env:"ALLOWED_CHANNELS" help:"If set, weft works only in these channels (ids) and in direct messages."`
	AllowGuests     bool     `env:"ALLOW_GUESTS" envDefault:"false" help:"Serve the workspace's guest accounts."`
	AllowExternal   bool     `env:"ALLOW_EXTERNAL" envDefault:"false" help:"Serve people from other organisations, and channels shared with them."`

	Language          string        `env:"REPLY_LANGUAGE" help:"The language of every reply, such as English or Chinese. By default, the asker's."`
	MaxTurns          int           `env:"MAX_TURNS" envDefault:"1000" help:"How many threads one replica works on at once."`
	MaxTurnsPerPerson int           `env:"MAX_TURNS_PER_PERSON" envDefault:"50" help:"How many of those may be one person's, up to half. The rest of theirs wait."`
	SocketSilence     time.Duration `env:"SLACK_SOCKET_SILENCE" envDefault:"30s" help:"How long a socket may go without a ping from Slack before it is replaced."`
	ShutdownGrace     time.Duration `env:"SHUTDOWN_GRACE" envDefault:"20s" help:"How long running turns may take to finish at shutdown before they are handed over."`
}

// Validate checks the settings that are given, and tidies the lists of ids.
// Tokens may be missing, since several commands need none.
func (s *Settings) Validate() error {
	var errs []error
	ids := func(name, kinds, example string, list *[]string) {
		*list = strings.Fields(strings.ToUpper(strings.Join(*list, " ")))
		for _, id := range *list {
			if !regexp.MustCompile("^[" + kinds + "][A-Z0-9]+$").MatchString(id) {
				errs = append(errs, fmt.Errorf("%s: %q is not a Slack id; list ids such as %s, with commas between them", name, id, example))
			}
		}
	}
	ids("ADMIN_USERS", "UW", "U012ABCDEF", &s.Admins)
	ids("ALLOWED_USERS", "UW", "U012ABCDEF", &s.AllowedUsers)
	ids("ALLOWED_CHANNELS", "CG", "C012ABCDEF", &s.AllowedChannels)
	if !strings.HasPrefix(s.APIURL, "https://") && !strings.HasPrefix(s.APIURL, "http://") {
		errs = append(errs, errors.New("SLACK_API_URL must start with https://"))
	}
	s.APIURL = strings.TrimRight(s.APIURL, "/") + "/" // slack-go appends the method as it is
	if s.SocketSilence <= 0 {
		errs = append(errs, errors.New("SLACK_SOCKET_SILENCE must be above zero, such as 30s"))
	}
	if s.MaxTurns < 1 || s.MaxTurnsPerPerson < 1 {
		errs = append(errs, errors.New("MAX_TURNS and MAX_TURNS_PER_PERSON must be at least 1"))
	}
	return errors.Join(errs...)
}

// CheckTokens reports tokens that are missing, swapped or of the wrong kind.
func (s *Settings) CheckTokens() error {
	if strings.HasPrefix(s.BotToken, "xapp-") && strings.HasPrefix(s.AppToken, "xoxb-") {
		return errors.New("SLACK_BOT_TOKEN and SLACK_APP_TOKEN are swapped: the bot token starts with xoxb-, the app token with xapp-")
	}
	var errs []error
	if !strings.HasPrefix(s.BotToken, "xoxb-") {
		errs = append(errs, errors.New("SLACK_BOT_TOKEN must be the token that starts with xoxb-, from your Slack app's OAuth & Permissions page"))
	}
	if !strings.HasPrefix(s.AppToken, "xapp-") {
		errs = append(errs, errors.New("SLACK_APP_TOKEN must be a token that starts with xapp-; generate one with the scope connections:write on your Slack app's Basic Information page"))
	}
	return errors.Join(errs...)
}
