package bot

import (
	"cmp"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/internal/i18n"
)

// Lang chooses the language of weft's own words to someone who wrote text.
func (b *Bot) Lang(u slackapi.User, text string) i18n.Lang {
	if b.Settings.Language != "" {
		return i18n.Named(b.Settings.Language)
	}
	return cmp.Or(i18n.Detect(slackfmt.WithoutTokens(text)), i18n.Named(u.Locale))
}

// language is that of what the principal wrote, if that says enough, or else
// what they last wrote in the thread, or else the thread's.
func (t *Turn) language() i18n.Lang {
	b := t.bot
	if t.event.Lang != "" {
		return t.event.Lang
	}
	written := b.Lang(t.user, t.event.Text)
	// A command is English whoever types it.
	isLongMessage := t.event.Kind == KindMessage && len(b.Bare(t.event.Text)) > shortReply
	isProse := isLongMessage && !b.handler.Alone(t, t.event)
	if written == i18n.Chinese || isProse || b.Settings.Language != "" {
		return written
	}
	return cmp.Or(t.thread.Langs[t.user.ID], t.thread.Lang, b.Lang(t.user, ""))
}

// shortReply is the length up to which a message, such as "ok" or "keep 1,4", says nothing of its writer's language.
const shortReply = 16
