package bot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/slack-go/slack"
)

// Block Kit's limits, in characters: https://docs.slack.dev/reference/block-kit/blocks.
const (
	maxSection = 3000
	maxLabel   = 75
)

// actionSuffix starts the part of an action id that only keeps it unique in its block.
const actionSuffix = "~"

// Plain is text that Slack shows as it is.
func Plain(text string) *slack.TextBlockObject {
	return &slack.TextBlockObject{Type: slack.PlainTextType, Text: text}
}

// Mrkdwn is text in Slack's own markup, cut to a section's size. Pass whatever
// weft did not write itself through Escape.
func Mrkdwn(text string) *slack.TextBlockObject {
	return &slack.TextBlockObject{Type: slack.MarkdownType, Text: Shorten(text, maxSection), Verbatim: true}
}

// Section is a paragraph of mrkdwn.
func Section(mrkdwn string) *slack.SectionBlock {
	return slack.NewSectionBlock(Mrkdwn(mrkdwn), nil, nil)
}

// Note is a line of small print in mrkdwn.
func Note(mrkdwn string) *slack.ContextBlock { return slack.NewContextBlock("", Mrkdwn(mrkdwn)) }

// Button is a button whose click is an event with this action and value.
func Button(label, action, value string) *slack.ButtonBlockElement {
	return slack.NewButtonBlockElement(action, value, Plain(Shorten(label, maxLabel)))
}

// Buttons is a row of buttons, of which several may have the same action.
func Buttons(buttons ...*slack.ButtonBlockElement) *slack.ActionBlock {
	var elements []slack.BlockElement
	seen := map[string]bool{}
	for i, b := range buttons {
		if seen[b.ActionID] {
			b.ActionID += actionSuffix + strconv.Itoa(i)
		}
		seen[b.ActionID] = true
		elements = append(elements, b)
	}
	return slack.NewActionBlock("", elements...)
}

// Content is what a message shows.
type Content struct {
	// Text is Markdown of any length and from anyone: it pings nobody, and
	// continues in further messages if it must.
	Text string
	// Blocks follow the text: at most 10 after a long text, or else 50.
	Blocks []slack.Block
	// Summary is what a notification says, if not the start of Text.
	Summary string
	// Ping lists people to notify.
	Ping []string
}

// maxSummary keeps a notification's text far below the 4,000 bytes at which an edit fails.
const maxSummary = 100

// A page is the content of one message.
type page struct {
	Content
	plain bool // Slack has refused it as Markdown
}

// pages spreads the content over as many messages as it needs.
func (c Content) pages() []page {
	texts := split(c.Text)
	pages := make([]page, len(texts))
	for i, text := range texts {
		pages[i].Text = text
	}
	pages[0].Summary, pages[0].Ping = c.Summary, c.Ping
	pages[len(pages)-1].Blocks = c.Blocks
	return pages
}

// FirstPage returns as much of some Markdown as one message holds, and whether there is more.
func FirstPage(markdown string) (page string, more bool) {
	pages := split(markdown)
	return pages[0], len(pages) > 1
}

func (c Content) empty() bool { return strings.TrimSpace(c.Text) == "" && len(c.Blocks) == 0 }

func (p page) blocks() (blocks []slack.Block) {
	if p.plain {
		for chunk := range slices.Chunk([]rune(cmp.Or(p.Text, p.Summary, "…")), maxSection) {
			blocks = append(blocks, slack.NewSectionBlock(Plain(string(chunk)), nil, nil))
		}
		return blocks
	}
	if strings.TrimSpace(p.Text) != "" {
		blocks = append(blocks, slack.NewMarkdownBlock("", defuse(p.Text)))
	}
	return append(blocks, p.Blocks...)
}

// summary is the message's top-level text, the only place from which a mention surely notifies.
func (p page) summary() string {
	text := Shorten(cmp.Or(p.Summary, strings.TrimSpace(p.Text), "weft"), maxSummary)
	text = strings.ReplaceAll(Escape(text), "@", "@"+joiner)
	for _, id := range slices.Backward(p.Ping) {
		text = "<@" + id + "> " + text
	}
	return text
}
