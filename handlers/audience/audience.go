// Package audience says who can read what in Slack. Its rule holds for links,
// search and documents: weft uses nothing that someone who will see the answer
// could not read.
package audience

import (
	"context"
	"slices"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/i18n"
)

// MayQuote reports whether weft is in the source channel, and everyone who will see the turn's answer can read it.
func MayQuote(ctx context.Context, r *handlers.Request, source string) (bool, error) {
	if source == r.Channel() {
		return true, nil
	}
	own, err := OwnChannels(ctx, r, source)
	i := slices.IndexFunc(own, func(c slackapi.Channel) bool { return c.ID == source })
	if i < 0 {
		return false, err
	}
	return CanRead(ctx, r, own[i])
}

// OwnChannels lists the conversations that weft is in, archived ones too, but of its DMs only
// the wanted one. It asks Slack for each request, since a channel may just have been made private.
func OwnChannels(ctx context.Context, r *handlers.Request, wanted string) ([]slackapi.Channel, error) {
	own, err := handlers.Cached(r, "audience/own", func() ([]slackapi.Channel, error) {
		return r.Bot().Slack.JoinedChannels(ctx)
	})
	own = slices.Clone(own)
	if err != nil || !(bot.Event{Channel: wanted}).Direct() {
		return own, err
	}
	dm, err := r.Bot().Slack.Channel(ctx, wanted)
	if dm.Member {
		own = append(own, dm)
	}
	return own, err
}

// CanRead reports whether everyone who will see the turn's answer can read a
// channel, and weft may work there. weft need not be in it if it is public.
func CanRead(ctx context.Context, r *handlers.Request, from slackapi.Channel) (bool, error) {
	if from.ID == r.Channel() {
		return true, nil
	}
	b := r.Bot()
	here, err := b.Slack.Channel(ctx, r.Channel())
	// A public channel is read by people who have not joined it, and a shared one by another organisation.
	if err != nil || here.Shared || from.Private && (!here.Private || !from.Member) {
		return false, err
	}
	if _, err := b.Admit(ctx, r.User().ID, from.ID); err != nil {
		if i18n.IsUserError(err) {
			err = nil
		}
		return false, err
	}
	people, err := present(ctx, r)
	if err != nil {
		return false, err
	}
	// Of those who are not in a channel, only full members can open it, and only if it is public.
	var mustBeIn []string
	for _, u := range people {
		if !u.Bot && (from.Private || u.Guest || u.External || u.Gone) {
			mustBeIn = append(mustBeIn, u.ID)
		}
	}
	return allIn(ctx, r, mustBeIn, from.ID)
}

// present returns the members of the request's channel.
func present(ctx context.Context, r *handlers.Request) ([]slackapi.User, error) {
	return handlers.Cached(r, "audience/present", func() ([]slackapi.User, error) {
		ids, err := r.Bot().Slack.ChannelMembers(ctx, r.Channel())
		if err != nil {
			return nil, err
		}
		return r.Bot().Slack.Users(ctx, ids)
	})
}

// allIn reports whether all the people are members of a channel.
func allIn(ctx context.Context, r *handlers.Request, people []string, channel string) (bool, error) {
	if len(people) == 0 {
		return true, nil
	}
	if slices.Equal(people, []string{r.User().ID}) { // as in a DM, where one call answers for every channel
		joined, err := ChannelsOfPrincipal(ctx, r)
		return err == nil && slices.Contains(joined, channel), err
	}
	members, err := handlers.Cached(r, "audience/members/"+channel, func() ([]string, error) {
		return r.Bot().Slack.ChannelMembers(ctx, channel)
	})
	outside := func(id string) bool {
		_, found := slices.BinarySearch(members, id)
		return !found
	}
	return err == nil && !slices.ContainsFunc(people, outside), err
}

// IsPublic reports whether the whole workspace can read a conversation. One that
// Slack cannot describe is taken for private.
func IsPublic(ctx context.Context, b *bot.Bot, channel string) bool {
	c, err := b.Slack.Channel(ctx, channel)
	return err == nil && !c.Private
}

// ChannelName names a conversation to a principal who may not be in it.
func ChannelName(ctx context.Context, r *handlers.Request, channel string) string {
	if c, err := r.Bot().Slack.Channel(ctx, channel); err == nil && !c.Private {
		return "#" + c.Name
	}
	return msgPrivateConversation.In(r.Lang(), channel)
}

// ChannelsOfPrincipal lists the conversations that the request's principal is in.
func ChannelsOfPrincipal(ctx context.Context, r *handlers.Request) ([]string, error) {
	return handlers.Cached(r, "audience/channels", func() (ids []string, _ error) {
		channels, err := r.Bot().Slack.ChannelsOf(ctx, r.User().ID)
		for _, c := range channels {
			ids = append(ids, c.ID)
		}
		return ids, err
	})
}
