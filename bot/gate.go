package bot

import (
	"context"
	"slices"

	"github.com/weft/weft/internal/words"
)

// Admit returns the person, with an error from the words catalog if they may
// not use weft in the channel. The channel may be empty.
func (b *Bot) Admit(ctx context.Context, user, channel string) (User, error) {
	return b.admit(ctx, Event{UserID: user, Channel: channel})
}

func (b *Bot) admit(ctx context.Context, e Event) (u User, err error) {
	s := &b.Settings
	if e.Kind == Alert {
		u = User{ID: e.BotID, Name: e.BotName, Bot: true}
	} else if u, err = b.User(ctx, e.UserID); err != nil {
		return u, err
	}
	inChannel := e.Channel != "" && !e.Direct()
	// Only messages come with word of whether their channel is shared.
	if inChannel && e.Kind != Said && e.Kind != Alert {
		c, err := b.Channel(ctx, e.Channel)
		if err != nil {
			return u, err
		}
		e.Shared = c.Shared
	}
	switch {
	case u.Gone:
		return u, words.RefuseUnknown.Err()
	case u.Guest && !s.AllowGuests:
		return u, words.RefuseGuest.Err()
	case u.External && !s.AllowExternal:
		return u, words.RefuseExternal.Err()
	case e.Shared && !s.AllowExternal:
		return u, words.RefuseShared.Err()
	case len(s.AllowedUsers) > 0 && !u.Admin && e.Kind != Alert && !slices.Contains(s.AllowedUsers, u.ID):
		return u, words.RefuseUser.Err()
	case len(s.AllowedChannels) > 0 && inChannel && !slices.Contains(s.AllowedChannels, e.Channel):
		return u, words.RefuseChannel.Err()
	}
	return u, nil
}

// admit sets the turn's principal and language. Of several people in one turn,
// the last who may use weft is the principal, and those who may not are only overheard.
func (t *Turn) admit(ctx context.Context) (err error) {
	defer func() { t.Lang = t.language() }()
	var served, refused []Event
	for _, e := range t.events {
		u, why := t.Bot.admit(ctx, e)
		if !words.Explained(why) || len(served) == 0 {
			t.Event, t.User, err = e, u, why
		}
		switch {
		case why == nil:
			served = append(served, e)
		case words.Explained(why):
			refused = append(refused, e)
		default:
			return why
		}
	}
	if err != nil {
		return err
	}
	t.events = served
	for _, e := range refused {
		t.Thread.add(t.Bot.message(ctx, e))
	}
	return nil
}

// refuse tells a person, privately, why weft will not serve them.
func (t *Turn) refuse(ctx context.Context, why error) error {
	if t.Kind == Said && !t.Mention || t.Kind == Home || t.Kind == Alert || t.User.Gone {
		return nil
	}
	t.Reply.Privately()
	t.Reply.SetText(words.Explain(why, t.Lang))
	return t.Reply.finish(ctx)
}
