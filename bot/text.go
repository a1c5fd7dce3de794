package bot

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gmtext "github.com/yuin/goldmark/text"
)

// joiner is invisible, and keeps Slack from reading what it splits as a mention.
const joiner = "\u2060"

var (
	tokens    = regexp.MustCompile(`<[^<>]*>`)
	escaper   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	unescaper = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
)

// Escape makes text safe to put into mrkdwn: it can neither ping nor link.
func Escape(text string) string { return escaper.Replace(text) }

// Decode turns Slack's encoding into what the writer typed. mention is given
// the id of each person who is named, and returns what to write for them.
func Decode(text string, mention func(id string) string) string {
	return unescaper.Replace(tokens.ReplaceAllStringFunc(text, func(token string) string {
		target, label, _ := strings.Cut(token[1:len(token)-1], "|")
		switch {
		case strings.HasPrefix(target, "@"):
			return Escape(mention(target[1:]))
		case strings.HasPrefix(target, "#"):
			return "#" + cmp.Or(label, target[1:])
		case strings.HasPrefix(target, "!"):
			return cmp.Or(label, "@"+target[1:])
		case label == "" || label == target:
			return target
		case strings.HasSuffix(target, "://"+label) || strings.HasSuffix(target, ":"+label):
			return label // Slack made a link of a bare address
		}
		return "[" + label + "](" + target + ")"
	}))
}

// Readable decodes text with people's names in place of their ids.
func (b *Bot) Readable(ctx context.Context, text string) string {
	return Decode(text, func(id string) string {
		if id == b.Self.UserID {
			return "@weft"
		}
		return "@" + b.Name(ctx, id)
	})
}

// Bare returns a message's text, still encoded, without the mention of the bot
// that it starts or ends with.
func (b *Bot) Bare(text string) string {
	text = strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(text, "<@"+b.Self.UserID); ok && rest != "" && strings.ContainsAny(rest[:1], ">|") {
		_, rest, _ = strings.Cut(rest, ">")
		return strings.TrimSpace(strings.TrimLeft(rest, ":,：，"))
	}
	return strings.TrimSpace(strings.TrimSuffix(text, "<@"+b.Self.UserID+">"))
}

// defuse keeps Markdown from pinging anyone. Code is left as it is, since Slack
// reads no mentions there and people copy it.
func defuse(markdown string) string {
	if !strings.Contains(markdown, "<!") && !strings.Contains(markdown, "<@") {
		return markdown
	}
	inCode := make([]bool, len(markdown))
	mark := func(s gmtext.Segment) {
		for i := s.Start; i < s.Stop; i++ {
			inCode[i] = true
		}
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(gmtext.NewReader([]byte(markdown)))
	_ = ast.Walk(document, func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.FencedCodeBlock:
			for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
				mark(line)
			}
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				mark(n.Segment)
			}
		}
		return ast.WalkContinue, nil
	})
	var out strings.Builder
	for i := range len(markdown) {
		if i > 0 && markdown[i-1] == '<' && (markdown[i] == '!' || markdown[i] == '@') && !inCode[i] {
			out.WriteString(joiner)
		}
		out.WriteByte(markdown[i])
	}
	return out.String()
}

// Shorten cuts text to at most limit characters, ending it with an ellipsis if it must.
func Shorten(text string, limit int) string {
	count, last := 0, 0
	for i := range text {
		if count++; count > limit {
			return text[:last] + "…"
		}
		last = i
	}
	return text
}

// Code fences text so that Markdown shows it exactly.
func Code(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}
