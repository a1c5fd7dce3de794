package handlers

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/internal/agent"
)

//go:embed prompts/compact.md
var compactPrompt string

// maxCompactions bounds the model calls spent on one thread's past in one turn.
const maxCompactions = 4

// A Briefing is what a feature adds to the request.
type Briefing struct {
	Text   string
	Images []agent.File
}

// Conversation returns the thread as messages for an agent. What varies from
// turn to turn comes at the end, so that a provider can cache the rest, and the
// request comes last of all.
func (m *Mux) Conversation(ctx context.Context, t *bot.Turn) ([]agent.Message, error) {
	if _, err := t.History(ctx); err != nil {
		return nil, err
	}
	request := agent.Message{Role: agent.User}
	parts := []string{m.Circumstances(t)}
	for _, brief := range m.Briefings {
		b, err := brief(ctx, t)
		if err != nil {
			return nil, err
		}
		if request.Images = append(request.Images, b.Images...); b.Text != "" {
			parts = append(parts, b.Text)
		}
	}
	request.Text = strings.Join(append(parts, Transcript(t.Said)), "\n\n")

	if err := m.compact(ctx, t); err != nil {
		return nil, err
	}
	var messages []agent.Message
	add := func(role agent.Role, text string) {
		messages = append(messages, agent.Message{Role: role, Text: text})
	}
	if th := t.Thread; th.Summary != "" {
		add(agent.User, "[Notes on the earlier part of this thread]\n"+th.Summary)
	} else if len(th.Messages) > 0 && th.Messages[0].Own {
		add(agent.User, "[You started this thread.]")
	}
	for _, past := range t.Thread.Messages {
		switch {
		case !past.Own:
			add(agent.User, line(past))
		case strings.TrimSpace(past.Text) != "": // providers refuse an empty message
			add(agent.Assistant, past.Text)
		}
	}
	return alternate(append(messages, request)), nil
}

// Circumstances says when the request is made, and what language is wanted.
func (m *Mux) Circumstances(t *bot.Turn) string {
	const clock = "Monday 2006-01-02 15:04"
	now := m.Now()
	text := "[It is " + now.UTC().Format(clock) + " UTC."
	if zone, err := time.LoadLocation(t.User.Zone); err == nil && zone != time.UTC {
		text += fmt.Sprintf(" For the asker, in %s, it is %s, and the days and times that they name are on that clock."+
			" In answers, keep tools' times in UTC, and give every time with its zone.", zone, now.In(zone).Format(clock+" (UTC-07:00)"))
	}
	if t.ThreadTS != "" && !t.Root() {
		text += " This thread began " + bot.Time(t.ThreadTS).UTC().Format(clock) + " UTC."
	}
	if language := m.Bot.Settings.Language; language != "" {
		text += " Reply in " + language + "."
	}
	return text + "]"
}

// alternate merges neighbours of one role, which some models' templates reject.
func alternate(messages []agent.Message) (merged []agent.Message) {
	for len(messages) > 0 {
		var texts []string
		var one agent.Message
		for role := messages[0].Role; len(messages) > 0 && messages[0].Role == role; messages = messages[1:] {
			one, texts = messages[0], append(texts, messages[0].Text)
		}
		one.Text = strings.Join(texts, "\n\n")
		merged = append(merged, one)
	}
	return merged
}

// Transcript writes messages out for a model, each under its author's name.
func Transcript(messages []bot.Message) string {
	lines := make([]string, len(messages))
	for i, m := range messages {
		lines[i] = line(m)
	}
	return strings.Join(lines, "\n\n")
}

func line(m bot.Message) string {
	text := m.Text
	for _, f := range m.Files {
		text += fmt.Sprintf("\n[shared the file %q]", f.Name)
	}
	switch {
	case m.Own:
		return "weft: " + text
	case m.Bot:
		return m.Name + " (a bot): " + text
	case m.Name == "":
		return text
	}
	return m.Name + ": " + text
}

// compact folds the older messages into the thread's summary once they fill
// half the window. If the model cannot do that, they are left out of this turn
// all the same, since a long past must not keep a question from its answer.
func (m *Mux) compact(ctx context.Context, t *bot.Turn) error {
	th, room := t.Thread, m.ContextTokens/2
	if start(th.Messages, room) == 0 {
		return nil
	}
	keep := start(th.Messages, room/2)
	old, summary := th.Messages[:keep], th.Summary
	first := agent.Clip(Transcript(old[:1]), room/8) // it says what the thread is about
	if skipped := start(old, maxCompactions*room); skipped > 0 {
		summary += fmt.Sprintf("\n%s\n[%d older messages are left out.]", first, skipped)
		old = old[skipped:]
	}
	for n := 0; len(old) > 0 && n <= maxCompactions; n++ {
		size, tokens := 1, agent.Tokens(old[0].Text)
		for ; size < len(old) && tokens < room; size++ {
			tokens += cost(old[size])
		}
		a := m.Agent(t, fmt.Sprint("compact", n))
		a.System = compactPrompt
		out, err := a.Run(ctx, []agent.Message{{Role: agent.User, Text: "Notes so far:\n" + summary + "\n\nMessages:\n" + Transcript(old[:size])}})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			summary += fmt.Sprintf("\n%s\n[%d older messages are left out.]", first, len(old))
			break
		}
		summary, old = out.Text, old[size:]
	}
	th.Summary, th.Messages = agent.Clip(summary, room/4), th.Messages[keep:]
	return nil
}

// start returns where the newest messages that fit in so many tokens begin.
func start(messages []bot.Message, tokens int) int {
	for i := len(messages) - 1; i >= 0; i-- {
		if tokens -= cost(messages[i]); tokens < 0 {
			return i + 1
		}
	}
	return 0
}

func cost(m bot.Message) int { return agent.Tokens(m.Name) + agent.Tokens(m.Text) + 2 }
