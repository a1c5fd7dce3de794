package search

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
)

const (
	// maxHistory is how many of a channel's messages are read for one period, and maxReplies of a thread's.
	maxHistory = 500
	maxReplies = 1000
	// lookBackDays is how long before a period a thread may have begun. Slack lists a thread only under its root.
	lookBackDays = 30
	callsAtOnce  = 8
)

// A fetch is one reading from Slack, which a request makes only once.
type fetch struct {
	key  string
	load func(context.Context) ([]slackapi.Message, error)
	use  func([]slackapi.Message)
}

// fetchAll makes the fetches in their order, at most limit new ones, until ctx
// ends. Those that fail are passed over, and the first failure is returned.
func (s *session) fetchAll(ctx context.Context, fetches []fetch, limit int) error {
	var g errgroup.Group
	g.SetLimit(callsAtOnce)
	for _, f := range fetches {
		if _, known := s.fetched.Load(f.key); !known {
			if limit == 0 || ctx.Err() != nil {
				continue
			}
			limit--
		}
		g.Go(func() error {
			found, err := handlers.Cached(s.request, "search/"+f.key, func() ([]slackapi.Message, error) {
				return f.load(slackapi.Spare(ctx))
			})
			if err == nil {
				s.fetched.Store(f.key, true)
				f.use(found)
			}
			return err
		})
	}
	return g.Wait()
}

// A stretch is what has been read of one channel in a period.
type stretch struct {
	channel slackapi.Channel
	threads []*thread
	read    bool
	// cutAt is the stamp of the oldest message that was read, if there were too many.
	// If it is before the period, only the replies to older threads are missing.
	cutAt string
}

// readChannels reads the top of at most limit channels that the request has not read yet.
func (s *session) readChannels(
	ctx context.Context, channels []slackapi.Channel, p period, limit int,
) ([]stretch, error) {
	oldest := stamp(slackapi.Time(p.from).AddDate(0, 0, -lookBackDays))
	stretches := make([]stretch, len(channels))
	fetches := make([]fetch, len(channels))
	for i, c := range channels {
		st := &stretches[i]
		st.channel = c
		fetches[i] = fetch{
			key: "history/" + c.ID + "/" + p.String(),
			load: func(ctx context.Context) ([]slackapi.Message, error) {
				return s.slack.History(ctx, c.ID, oldest, p.to, maxHistory)
			},
			use: func(history []slackapi.Message) {
				st.threads, st.read = threadsOf(c, history, p), true
				if len(history) == maxHistory {
					st.cutAt = history[0].TS
				}
			},
		}
	}
	return stretches, s.fetchAll(ctx, fetches, limit)
}

// readReplies fills the threads, of which it reads at most limit that the request has not read yet.
func (s *session) readReplies(ctx context.Context, threads []*thread, p period, limit int) error {
	fetches := make([]fetch, len(threads))
	for i, t := range threads {
		fetches[i] = fetch{
			key: "replies/" + t.channel.ID + "/" + t.root,
			load: func(ctx context.Context) ([]slackapi.Message, error) {
				return s.slack.Replies(ctx, t.place(), "", maxReplies)
			},
			use: func(all []slackapi.Message) { t.fill(all, p) },
		}
	}
	return s.fetchAll(ctx, fetches, limit)
}
