package brain

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/experts"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/tools"
)

// Available returns every expert as it stands for the turn's principal and channel.
// Its tools are only to be listed: those that a task runs are opened for it.
func (b *Brain) Available(ctx context.Context, r *handlers.Request) []experts.Available {
	var all []experts.Available
	for _, e := range b.Roster.Current().Experts {
		all = append(all, b.available(ctx, r, e, r.Channel()))
	}
	return all
}

func (b *Brain) available(ctx context.Context, r *handlers.Request, e experts.Expert, channel string) experts.Available {
	a := experts.Available{Expert: e, Servers: b.Tools.ServersOf(e.ID), Closed: permit(ctx, r, e, channel)}
	if a.Closed != nil {
		return a
	}
	s := e.Selection()
	s.Extra = r.ExpertTools()
	a.Ready, a.Missing = b.Tools.Resolve(ctx, s)
	if len(e.Requires) > 0 && len(a.Missing) > 0 {
		s.Expert, s.Names = "", e.Requires
		_, missing := b.Tools.Resolve(ctx, s)
		a.Closed = together(missing)
	} else if len(a.Ready) == 0 {
		a.Closed = together(a.Missing)
	}
	return a
}

// selection asks for an expert's tools in order to run them, as the turn's principal.
func selection(r *handlers.Request, e experts.Expert) tools.Selection {
	s := e.Selection()
	s.Preview = false
	s.Extra, s.End, s.Lang, s.Person = r.ExpertTools(), windowEnd(r), r.Lang(), r.User().ID
	return s
}

// together is errors.Join for errors that must stay translatable.
func together(reasons []error) error {
	if len(reasons) < 2 {
		return cmp.Or(reasons...)
	}
	return msgExpertReasons.Err(reasons[0], together(reasons[1:]))
}

// permit returns why the principal may not use an expert in a channel. It does not say who may,
// which could name a private channel.
func permit(ctx context.Context, r *handlers.Request, e experts.Expert, channel string) error {
	if len(e.Channels) > 0 && !slices.Contains(e.Channels, channel) {
		here, err := r.Bot().Slack.Channel(ctx, channel)
		named := func(name string) bool { return strings.EqualFold(strings.TrimPrefix(name, "#"), here.Name) }
		if err != nil || here.Name == "" || !slices.ContainsFunc(e.Channels, named) {
			return msgExpertNotHere.Err()
		}
	}
	if len(e.People) > 0 && !slices.Contains(e.People, r.User().ID) {
		ids, err := r.Bot().Slack.GroupMembers(ctx, e.People)
		if i18n.IsUserError(err) {
			return err
		}
		if err != nil || !slices.Contains(ids, r.User().ID) {
			return msgExpertNotYou.Err()
		}
	}
	return nil
}

// toolsOf returns the tools that an approved call may be one of, as they are now.
func (b *Brain) toolsOf(ctx context.Context, r *handlers.Request, expert, channel string) ([]agent.Tool, error) {
	if expert == "" {
		return r.Tools(), nil
	}
	for _, e := range b.Roster.Current().Experts {
		if e.ID != expert {
			continue
		}
		if closed := b.available(ctx, r, e, channel).Closed; closed != nil {
			return nil, closed
		}
		found, _ := b.Tools.Resolve(ctx, selection(r, e))
		return found, nil
	}
	return nil, nil
}
