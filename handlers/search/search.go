// Package search lets an agent read and search what the team has said in Slack,
// as far as package audience allows.
//
// It owns no record. Messages are read from Slack when they are asked for, on
// what the rate limits can spare, and are held only while the turn lasts.
package search

import (
	"sync"
	"time"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/text/extract"
)

// New returns the tools read_channel and search_slack.
func New() handlers.Feature {
	return handlers.Feature{Name: "search", Tools: tools, Context: describeChannels}
}

func tools(r *handlers.Request) []agent.Tool {
	s, _ := handlers.Cached(r, "search", func() (*session, error) {
		return &session{request: r, slack: r.Bot().Slack, began: r.Now()}, nil
	})
	return []agent.Tool{
		agent.NewTool("read_channel", agent.Reads,
			"Read a Slack channel with its threads over a stretch of time, by default the last day, or read one thread.",
			s.read),
		agent.NewTool("search_slack", agent.Reads,
			"Find what the team said or decided in any Slack channel or thread, by default in the last 90 days.",
			s.search),
	}
}

// A session serves one request. It is safe for concurrent use.
type session struct {
	request *handlers.Request
	slack   *slackapi.Client
	began   time.Time // what default dates count back from, so that every call means the same ones
	fetched sync.Map  // has the key of each fetch that has succeeded
}

func (s *session) pageBytes() int { return extract.PageBytes(s.request.ContextTokens()) }
