package search

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers/conversation"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
)

// What one search reads at most. It fits what slackapi.Spare allows at once, so it seldom waits.
const (
	maxSearchedChannels = 16
	maxSearchedThreads  = 16
	searchDays          = 90
	// How long the channels may take, and then the threads.
	channelTime = 2500 * time.Millisecond
	threadTime  = 2 * time.Second
	// In characters: a query, and a message in the results with its link.
	maxQuery   = 500
	maxExcerpt = 800
)

const nothingMatches = "\nNothing matches. People may have said it in other words. Try whichever of these you have not: " +
	"the words that the message itself would use, an earlier from, or a person or channel with no query."

type searchInput struct {
	Query   string `json:"query,omitempty" jsonschema:"words that the message may contain; any one can match, and no synonym does. Leave out for the newest messages"`
	Channel string `json:"channel,omitempty" jsonschema:"only this channel"`
	Person  string `json:"person,omitempty" jsonschema:"only what this person wrote"`
	dates
}

// A question is a search's arguments once they have been read.
type question struct {
	searchInput
	period period
}

func (s *session) search(ctx context.Context, in searchInput) (agent.Result, error) {
	in.Query = text.Shorten(text.OneLine(in.Query), maxQuery)
	p, err := s.period(in.dates, searchDays)
	if err != nil {
		return agent.Result{}, err
	}
	q := question{in, p}
	indexed := s.askSlack(ctx, q)

	// Slack's search has no private channels for a bot, and weft applies the filters after it.
	publicDone := len(indexed) > 0 && in.Channel == "" && in.Person == ""
	channels, err := s.channelsFor(ctx, q, publicDone)
	if unjoined := i18n.IsUserError(err) && len(indexed) > 0; err != nil && !unjoined {
		return agent.Result{}, err
	}
	stretches := s.scan(ctx, channels, q)
	if ctx.Err() != nil {
		return agent.Result{}, context.Cause(ctx)
	}
	candidates := s.candidates(ctx, s.threadsIn(stretches), q)
	threads := interleave(rank(candidates, q.Query), indexed)
	covered := coverage(stretches, q, len(indexed) > 0) + otherLanguage(candidates, q.Query)
	if len(threads) == 0 {
		return agent.Result{Text: covered + nothingMatches}, nil
	}
	return agent.Result{Text: conversation.CiteNote + covered + "\n" + s.list(ctx, threads, q)}, nil
}

func (s *session) channelsFor(ctx context.Context, q question, onlyPrivate bool) ([]slackapi.Channel, error) {
	if q.Channel == "" {
		return s.likeliest(ctx, q.Query, onlyPrivate)
	}
	channel, err := s.channelCalled(ctx, q.Channel)
	if err != nil {
		return nil, err
	}
	return []slackapi.Channel{channel}, nil
}

// scan reads the channels, and then the likeliest of their threads. What fails stays unread, and coverage says so.
func (s *session) scan(ctx context.Context, channels []slackapi.Channel, q question) []stretch {
	forChannels, cancel := context.WithTimeout(ctx, channelTime)
	defer cancel()
	stretches, _ := s.readChannels(forChannels, channels, q.period, maxSearchedChannels)

	threads := likeliestThreads(unread(s.threadsIn(stretches)), q.Query)
	forThreads, cancel := context.WithTimeout(ctx, threadTime)
	defer cancel()
	_ = s.readReplies(forThreads, threads, q.period, maxSearchedThreads)
	return stretches
}

// threadsIn returns the threads to search.
func (s *session) threadsIn(stretches []stretch) (threads []*thread) {
	for i := range stretches {
		st := &stretches[i]
		st.threads = slices.DeleteFunc(st.threads, s.isOwnThread)
		threads = append(threads, st.threads...)
	}
	return threads
}

// isOwnThread reports whether a thread is the request's, which the model has read, and which matches every query.
func (s *session) isOwnThread(t *thread) bool {
	return t.place() == slackapi.Place{Channel: s.request.Channel(), Thread: s.request.ThreadTS()}
}

// interleave merges two rankings whose scores cannot be compared. A thread in both is taken from the first.
func interleave(first, second []*thread) (merged []*thread) {
	second = slices.DeleteFunc(slices.Clone(second), func(t *thread) bool {
		return slices.ContainsFunc(first, func(other *thread) bool { return other.place() == t.place() })
	})
	for i := range max(len(first), len(second)) {
		for _, ranking := range [][]*thread{first, second} {
			if i < len(ranking) {
				merged = append(merged, ranking[i])
			}
		}
	}
	return merged
}

// list writes as many of the threads as fit a page, and of a query's matches only the best.
func (s *session) list(ctx context.Context, threads []*thread, q question) string {
	const excerpted = "[Excerpts, best first. read_channel with a link gives a whole thread.]\n"
	var b strings.Builder
	b.WriteString(excerpted)
	offered := threads
	if q.Query != "" {
		offered = threads[:min(len(threads), maxResults)]
	}
	left := len(threads)
	for i, written := range s.write(ctx, offered, maxExcerpt) {
		if i > 0 && b.Len()+len(written) > s.pageBytes() {
			break
		}
		fmt.Fprintf(&b, "\n[In %s]\n%s", label(threads[i].channel), written)
		left--
	}
	if left > 0 {
		fmt.Fprintf(&b, "\n[At least %d more threads match. Narrower dates or words would show them.]", left)
	}
	return b.String()
}
