// Package conversation turns a thread into what a model reads.
//
// One rule keeps people's text from passing for another speaker's, or for weft's
// own notes, which stand in square brackets: nothing that somebody else wrote
// ever begins a line. It follows its author's name, or a quotation mark.
package conversation

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/text"
)

// Messages returns the thread as messages for an agent. What varies from turn to
// turn comes at the end, so that a provider can cache the rest, and the request
// comes last of all.
func Messages(ctx context.Context, r *handlers.Request, instruction string) ([]agent.Message, error) {
	briefing, err := Brief(ctx, r)
	if err != nil {
		return nil, err
	}
	summary, history, err := fitHistory(ctx, r)
	if err != nil {
		return nil, err
	}

	var messages []agent.Message
	switch {
	case summary != "":
		messages = append(messages, user("[Notes on the earlier part of this thread]\n"+text.Quote(summary)))
	case len(history) > 0 && history[0].Own:
		messages = append(messages, user("[You started this thread.]"))
	}
	all := withDistinctNames(slices.Concat(history, r.Said()))
	for _, past := range all[:len(history)] {
		if past.Own {
			messages = append(messages, agent.Message{Role: agent.Assistant, Text: past.Text})
		} else {
			messages = append(messages, user(entry(past)))
		}
	}
	messages = append(messages,
		agent.Message{Role: agent.User, Text: briefing.Text, Images: briefing.Images},
		user(instruction),
		user(Transcript(all[len(history):])))
	return Alternate(messages), nil
}

func user(text string) agent.Message { return agent.Message{Role: agent.User, Text: text} }

// Brief returns the circumstances of the request, and what the features add to it.
func Brief(ctx context.Context, r *handlers.Request) (all handlers.Briefing, _ error) {
	if _, err := r.Thread().History(ctx); err != nil {
		return all, err
	}
	all.Text = Circumstances(r)
	for _, f := range r.Features() {
		if f.Context == nil {
			continue
		}
		part, err := f.Context(ctx, r)
		if err != nil {
			return all, err
		}
		all.Images = append(all.Images, part.Images...)
		if part.Text != "" {
			all.Text += "\n\n" + part.Text
		}
	}
	return all, nil
}

// Circumstances says when the request is made, and what language is wanted.
func Circumstances(r *handlers.Request) string {
	const clock = "Monday 2006-01-02 15:04"
	now := r.Now()
	note := "[It is " + now.UTC().Format(clock) + " UTC."
	if zone, err := time.LoadLocation(r.User().Zone); err != nil || zone == time.UTC {
		note += " The asker's clock is taken to be UTC."
	} else {
		note += fmt.Sprintf(" For the asker, in %s, it is %s, and the days and times that they name are on that clock."+
			" In answers, keep tools' times in UTC, and give every time with its zone.",
			zone, now.In(zone).Format(clock+" (UTC-07:00)"))
	}
	if r.Destination() == bot.InThread && !r.StartsThread() {
		note += " This thread began " + slackapi.Time(r.ThreadTS()).UTC().Format(clock) + " UTC."
	}
	if language := r.Bot().Settings.Language; language != "" {
		note += " Reply in " + language + "."
	}
	return note + "]"
}

// Alternate drops empty messages and merges neighbours of one role. Some providers refuse either.
func Alternate(messages []agent.Message) (merged []agent.Message) {
	messages = slices.DeleteFunc(slices.Clone(messages), func(m agent.Message) bool {
		return strings.TrimSpace(m.Text) == "" && len(m.Images) == 0
	})
	for len(messages) > 0 {
		one := agent.Message{Role: messages[0].Role}
		var texts []string
		for len(messages) > 0 && messages[0].Role == one.Role {
			texts = append(texts, messages[0].Text)
			one.Images = append(one.Images, messages[0].Images...)
			messages = messages[1:]
		}
		one.Text = strings.Join(texts, "\n\n")
		merged = append(merged, one)
	}
	return merged
}
