package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/handlers/conversation"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/text/extract"
)

// readTime is how long one reading waits for Slack's rate limits.
// A summary that misses threads is worse than a slow one.
const readTime = 45 * time.Second

type readInput struct {
	Channel string `json:"channel,omitempty" jsonschema:"name or id, if not this one; or a message's link, for its thread"`
	dates
	// Where a page starts. Each page says how to get the next, which is cheaper than a description.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
}

// A reading is the text of a channel or thread, under a note of what it holds.
type reading struct{ note, text string }

func (s *session) read(ctx context.Context, in readInput) (agent.Result, error) {
	// Every page must come from the same text.
	key := fmt.Sprintf("search/read/%q", []string{in.Channel, in.From, in.To})
	found, err := handlers.Cached(s.request, key, func() (reading, error) {
		if root, isLink := s.slack.ThreadOfLink(in.Channel); isLink {
			return s.readThread(ctx, root)
		}
		return s.readStretch(ctx, in)
	})
	switch {
	case err != nil:
		return agent.Result{}, err
	case found.text == "":
		return agent.Result{Text: found.note + "\nNo messages. An earlier from reads further back."}, nil
	}
	page := extract.Query{Line: in.Line, Column: in.Column}.Apply(found.text, s.pageBytes())
	return agent.Result{Text: conversation.CiteNote + found.note + "\n" + page}, nil
}

func (s *session) readThread(ctx context.Context, root slackapi.Place) (reading, error) {
	channel, err := s.channelCalled(ctx, root.Channel)
	if err != nil {
		return reading{}, err
	}
	limited, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	t := &thread{channel: channel, root: root.Thread}
	err = s.readReplies(limited, []*thread{t}, period{}, 1)
	if len(t.messages) > 0 && t.messages[0].Root() != t.root { // the link was to a reply, and did not name its root
		t.root = t.messages[0].Root()
		err = s.readReplies(limited, []*thread{t}, period{}, 1)
	}
	if err != nil {
		return reading{}, err
	}
	return reading{"[A thread in " + label(channel) + ".]", s.write(ctx, []*thread{t}, whole)[0]}, nil
}

func (s *session) readStretch(ctx context.Context, in readInput) (reading, error) {
	p, err := s.period(in.dates, 1)
	if err != nil {
		return reading{}, err
	}
	channel, err := s.channelCalled(ctx, in.Channel)
	if err != nil {
		return reading{}, err
	}
	limited, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	stretches, err := s.readChannels(limited, []slackapi.Channel{channel}, p, 1)
	if err != nil {
		return reading{}, err
	}
	st := stretches[0]
	_ = s.readReplies(limited, unread(st.threads), p, len(st.threads)) // the note tells of those that fail
	threads := slices.DeleteFunc(st.threads, func(t *thread) bool { return !t.touches(p) })

	note := fmt.Sprintf("[%s %s.", label(channel), p)
	if st.cutAt > p.from {
		end := stamp(slackapi.Time(st.cutAt).Add(time.Second)) // others may share its second
		note += fmt.Sprintf(" Too many messages: for the earlier ones, read again with to=%s.", clock(end))
	} else if st.cutAt != "" {
		note += fmt.Sprintf(" The channel is busy, so any replies to threads begun before %s are missing.", clock(st.cutAt))
	}
	if n := len(unread(threads)); n > 0 {
		note += fmt.Sprintf(" Threads whose replies Slack did not give in time: %d."+
			" Read again with other dates for more, or say that they are missing.", n)
	}
	return reading{note + "]", strings.Join(s.write(ctx, threads, whole), "")}, nil
}

// whole is the limit on a message that leaves it as it is.
const whole = math.MaxInt

// write returns the text of each thread, with each message cut to limit characters.
func (s *session) write(ctx context.Context, threads []*thread, limit int) []string {
	var all []slackapi.Message
	for _, t := range threads {
		all = append(all, t.messages...)
	}
	entries := conversation.Cite(ctx, s.request.Bot(), all)
	texts := make([]string, len(threads))
	for i, t := range threads {
		var b strings.Builder
		for _, entry := range entries[:len(t.messages)] {
			b.WriteString(text.Shorten(entry, limit) + "\n")
		}
		if t.unread {
			b.WriteString("[Its replies were not read.]\n")
		}
		texts[i], entries = b.String(), entries[len(t.messages):]
	}
	return texts
}
