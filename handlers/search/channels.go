package search

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers/audience"
	"github.com/weft/weft/internal/text/search"
)

// maxCandidates bounds the channels that a search weighs, since each may cost a look at its members.
const maxCandidates = 40

// channelID matches an id alone, in a mention or at the end of a link.
var channelID = regexp.MustCompile(`(?:^|#|/archives/)([CDG][A-Z0-9]+)(?:$|[|>/])`)

// idIn returns the id of the conversation that somebody gave by its id or link, if they did.
func idIn(given string) string {
	if id := channelID.FindStringSubmatch(strings.TrimSpace(given)); id != nil {
		return id[1]
	}
	return ""
}

// isCalled reports whether a channel is the one that somebody gave by its name, id or link.
func isCalled(c slackapi.Channel, given string) bool {
	name := strings.TrimLeft(strings.TrimSpace(given), "#＃")
	return idIn(given) == c.ID || c.Name != "" && strings.EqualFold(c.Name, name)
}

// label names a conversation to an audience that may read it.
func label(c slackapi.Channel) string {
	if c.Direct {
		return "the direct conversation " + c.ID
	}
	return "#" + c.Name
}

func (s *session) ownChannels(ctx context.Context, wanted string) ([]slackapi.Channel, error) {
	channels, err := audience.OwnChannels(slackapi.Spare(ctx), s.request, wanted)
	return slices.DeleteFunc(channels, func(c slackapi.Channel) bool { return c.Gone }), err
}

// channelCalled returns a channel that weft is in and the audience may read, by default the request's.
func (s *session) channelCalled(ctx context.Context, given string) (slackapi.Channel, error) {
	if given == "" {
		return s.slack.Channel(ctx, s.request.Channel())
	}
	own, err := s.ownChannels(ctx, idIn(given))
	if err != nil {
		return slackapi.Channel{}, err
	}
	named := slices.DeleteFunc(own, func(c slackapi.Channel) bool { return !isCalled(c, given) })
	if named, err = s.usable(ctx, named); len(named) == 0 {
		return slackapi.Channel{}, cmp.Or(err, msgChannelNotForHere.Err())
	}
	return named[0], nil
}

// likeliest returns the channels that a search may read: first those whose name
// or topic fits the query, then the one at hand, then the asker's own.
func (s *session) likeliest(ctx context.Context, query string, onlyPrivate bool) ([]slackapi.Channel, error) {
	r := s.request
	channels, err := s.ownChannels(ctx, r.Channel())
	if err != nil {
		return nil, err
	}
	joined, err := audience.ChannelsOfPrincipal(slackapi.Spare(ctx), r)
	if err != nil {
		return nil, err
	}
	channels = slices.DeleteFunc(channels, func(c slackapi.Channel) bool {
		if onlyPrivate && !c.Private {
			return true
		}
		return c.ID != r.Channel() && (c.Direct || c.Private && !slices.Contains(joined, c.ID))
	})

	index := search.New(channels, func(c slackapi.Channel) (title, text string) { return c.Name, c.Topic })
	atHand := []string{r.Channel(), r.Event().Viewing.Channel}
	ordered := firstOfEach(slices.Concat(
		index.Search(query, maxSearchedChannels/2), among(channels, atHand), among(channels, joined), channels))
	return s.usable(ctx, ordered[:min(len(ordered), maxCandidates)])
}

func among(channels []slackapi.Channel, ids []string) []slackapi.Channel {
	return slices.DeleteFunc(slices.Clone(channels), func(c slackapi.Channel) bool { return !slices.Contains(ids, c.ID) })
}

// firstOfEach drops the items that have come before.
func firstOfEach[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		again := seen[item]
		seen[item] = true
		return again
	})
}

// usable keeps the channels that the audience may read.
func (s *session) usable(ctx context.Context, channels []slackapi.Channel) ([]slackapi.Channel, error) {
	allowed := make([]bool, len(channels))
	g, ctx := errgroup.WithContext(slackapi.Spare(ctx))
	g.SetLimit(callsAtOnce)
	for i, c := range channels {
		g.Go(func() (err error) {
			allowed[i], err = audience.CanRead(ctx, s.request, c)
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	var kept []slackapi.Channel
	for i, c := range channels {
		if allowed[i] {
			kept = append(kept, c)
		}
	}
	return kept, nil
}
