package slackapi

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/weft/weft/store"
)

// A Channel is any conversation.
type Channel struct {
	ID, Name string
	Topic    string // with its purpose
	Private  bool   // also true of DMs
	Direct   bool   // a DM or a group DM
	Shared   bool   // with another organisation
	Member   bool   // the bot is in it
	Gone     bool   // archived, deleted or hidden from the bot
}

func newChannel(c *slack.Channel) Channel {
	return Channel{
		ID:      c.ID,
		Name:    c.Name,
		Topic:   strings.TrimSpace(c.Topic.Value + " " + c.Purpose.Value),
		Private: c.IsPrivate || c.IsIM || c.IsMpIM,
		Direct:  c.IsIM || c.IsMpIM,
		Shared:  c.IsExtShared || c.IsPendingExtShared,
		Member:  c.IsMember || c.IsIM,
		Gone:    c.IsArchived,
	}
}

// Channel looks a conversation up, at most two minutes out of date. Slack is
// asked about each while few are needed, and a list serves a crowd.
func (c *Client) Channel(ctx context.Context, id string) (Channel, error) {
	return c.channels.get(ctx, c, id, func(ctx context.Context) (dated[Channel], error) {
		if !c.reserve(ctx, target{method: "conversations.info"}.safeBudget()) {
			listed, _ := c.joined.get(ctx, c, "", c.listJoined) // Slack can still be asked
			if channel, ok := listed[id]; ok {
				return channel, nil
			}
		}
		asked := c.opt.Now()
		info, err := c.GetConversationInfoContext(ctx, &slack.GetConversationInfoInput{ChannelID: id})
		switch {
		case ErrorCode(err) == "channel_not_found":
			return dated[Channel]{Channel{ID: id, Private: true, Gone: true}, asked}, nil
		case err != nil:
			return dated[Channel]{}, fmt.Errorf("look up channel %s: %w", id, err)
		}
		return dated[Channel]{newChannel(info), asked}, nil
	})
}

// listJoined is JoinedChannels by id.
func (c *Client) listJoined(ctx context.Context) (dated[map[string]dated[Channel]], error) {
	listed := dated[map[string]dated[Channel]]{map[string]dated[Channel]{}, c.opt.Now()}
	channels, err := c.JoinedChannels(ctx)
	for _, channel := range channels {
		listed.Value[channel.ID] = dated[Channel]{channel, listed.At}
	}
	return listed, err
}

// ChannelsOf lists the conversations that a person is in and the bot can see,
// archived ones too. Slack's list does not say whether the bot is a Member.
func (c *Client) ChannelsOf(ctx context.Context, user string) ([]Channel, error) {
	return c.listChannels(ctx, user, "public_channel", "private_channel", "mpim", "im")
}

func (c *Client) listChannels(ctx context.Context, user string, types ...string) ([]Channel, error) {
	query := slack.GetConversationsForUserParameters{UserID: user, Types: types, Limit: maxPage}
	var channels []Channel
	for {
		page, next, err := c.GetConversationsForUserContext(ctx, &query)
		if err != nil {
			return nil, fmt.Errorf("list the channels of %s: %w", user, err)
		}
		for i := range page {
			channels = append(channels, newChannel(&page[i]))
		}
		if next == "" {
			return channels, nil
		}
		query.Cursor = next
	}
}

// OwnChannels lists the conversations that the bot is in, without archived ones.
func (c *Client) OwnChannels(ctx context.Context) ([]Channel, error) {
	channels, err := c.listOwn(ctx, "public_channel", "private_channel", "mpim", "im")
	return slices.DeleteFunc(channels, func(c Channel) bool { return c.Gone }), err
}

// JoinedChannels lists the channels and group DMs that the bot is in, archived
// ones too. It leaves out DMs, of which there may be one for every person.
func (c *Client) JoinedChannels(ctx context.Context) ([]Channel, error) {
	return c.listOwn(ctx, "public_channel", "private_channel", "mpim")
}

// listOwn also brings Channel up to date on what it lists.
func (c *Client) listOwn(ctx context.Context, types ...string) ([]Channel, error) {
	asked := c.opt.Now()
	channels, err := c.listChannels(ctx, "", types...)
	for i := range channels {
		channels[i].Member = true
		if !channels[i].Direct { // which saves Channel a call for each
			c.channels.put(channels[i].ID, dated[Channel]{channels[i], asked})
		}
	}
	return channels, err
}

// ChannelMembers returns the ids of a channel's present members, sorted.
func (c *Client) ChannelMembers(ctx context.Context, channel string) ([]string, error) {
	query := slack.GetUsersInConversationParameters{ChannelID: channel, Limit: maxPage}
	var ids []string
	for {
		page, next, err := c.GetUsersInConversationContext(ctx, &query)
		if err != nil {
			return nil, fmt.Errorf("list the members of %s: %w", channel, err)
		}
		ids = append(ids, page...)
		if next == "" {
			slices.Sort(ids)
			return ids, nil
		}
		query.Cursor = next
	}
}

// DMChannel returns the id of the bot's DM with a person.
func (c *Client) DMChannel(ctx context.Context, user string) (string, error) {
	key := "directory/dm/" + user
	if id, _, err := store.Load[string](ctx, c.opt.Store, key); err == nil {
		return id, nil
	}
	dm, _, _, err := c.OpenConversationContext(ctx, &slack.OpenConversationParameters{Users: []string{user}})
	if err != nil {
		return "", fmt.Errorf("open DM with %s: %w", user, err)
	}
	_ = store.Apply(ctx, c.opt.Store, store.Put(key, dm.ID, directoryTTL)) // or else it is opened again
	return dm.ID, nil
}
