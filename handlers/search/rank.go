package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/internal/text/search"
)

const (
	maxMatches = 200 // messages
	maxResults = 10  // threads
	// minScore is the share of the best score below which a match is noise.
	minScore = 0.15
	// Of a thread, a result shows the root, the best matches and the end, where it was likely settled.
	shownMatches, shownAtEnd = 4, 2
)

// words returns what a message is found by.
func words(m *slackapi.Message) string {
	encoded, files := m.Read()
	said := slackfmt.Decode(encoded, func(string) string { return "" })
	for _, f := range files {
		said += " " + f.Name
	}
	return said
}

// subject returns the words of the thread's first message.
func (t *thread) subject() string {
	if len(t.messages) == 0 {
		return ""
	}
	return words(&t.messages[0])
}

// likeliestThreads moves the threads whose subject fits the query to the front.
func likeliestThreads(threads []*thread, query string) []*thread {
	index := search.New(threads, func(t *thread) (title, text string) { return "", t.subject() })
	return firstOfEach(append(index.Best(query, len(threads), minScore), threads...))
}

// A candidate is a message that a search may return.
type candidate struct {
	*slackapi.Message
	thread  *thread
	subject string // of its thread, if it is a reply
}

// rank returns excerpts of the threads whose messages best fit the query.
func rank(all []candidate, query string) []*thread {
	matches := best(all, query)
	var order []*thread
	matched := map[*thread][]string{}
	for _, c := range matches {
		order = append(order, c.thread)
		matched[c.thread] = append(matched[c.thread], c.TS)
	}
	order = firstOfEach(order)
	excerpts := make([]*thread, len(order))
	for i := range excerpts {
		excerpts[i] = order[i].excerpt(matched[order[i]])
	}
	return excerpts
}

// candidates returns the messages that pass the question's filters. weft's own answers are no source.
func (s *session) candidates(ctx context.Context, threads []*thread, q question) (all []candidate) {
	var authors []string
	for _, t := range threads {
		subject := ""
		for i := range t.messages {
			m := &t.messages[i]
			if i == 1 {
				subject = t.subject()
			}
			if q.period.holds(m.TS) && !s.slack.Wrote(m) {
				all = append(all, candidate{m, t, subject})
				authors = append(authors, m.User)
			}
		}
	}
	if q.Person == "" {
		return all
	}
	names := s.slack.Names(ctx, slices.DeleteFunc(authors, func(id string) bool { return id == "" }))
	return slices.DeleteFunc(all, func(c candidate) bool {
		return !goesBy(q.Person, c.User, names[c.User], c.Username, c.Profile.Name)
	})
}

// goesBy reports whether what was given is one of an author's names, or a word of one.
func goesBy(given string, names ...string) bool {
	given = strings.ToLower(strings.Trim(given, " <@>"))
	return slices.ContainsFunc(names, func(name string) bool {
		name = strings.ToLower(name)
		return name == given || slices.Contains(strings.Fields(name), given)
	})
}

// best ranks messages by their own words and, less, by their thread's subject:
// "let's do that" says nothing alone. Among equals, and with no query, the newest comes first.
func best(all []candidate, query string) []candidate {
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Compare(b.TS, a.TS) })
	if query == "" {
		return all[:min(len(all), maxMatches)]
	}
	index := search.New(all, func(c candidate) (title, text string) { return words(c.Message), c.subject })
	return index.Best(query, maxMatches, minScore)
}

// excerpt returns the thread with only its root, the first of the matched messages, and its end.
func (t *thread) excerpt(matched []string) *thread {
	matched = matched[:min(len(matched), shownMatches)]
	part := *t
	part.messages = nil
	for i, m := range t.messages {
		if i == 0 || i >= len(t.messages)-shownAtEnd || slices.Contains(matched, m.TS) {
			part.messages = append(part.messages, m)
		}
	}
	return &part
}
