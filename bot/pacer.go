package bot

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/weft/weft/internal/metrics"
	"github.com/weft/weft/store"
)

// perMinute holds the guaranteed rates that differ from the usual 50 calls a
// minute: https://docs.slack.dev/apis/web-api/rate-limits.
var perMinute = map[string]float64{
	"chat.postMessage": 60, "chat.postEphemeral": 100, "chat.getPermalink": 300, "auth.test": 300,
	"users.info": 100, "users.list": 20, "conversations.members": 100, "usergroups.users.list": 20, "canvases.create": 20,
	"files.info": 100, "files.getUploadURLExternal": 100, "files.completeUploadExternal": 100,
	"views.open": 100, "views.update": 100, "views.push": 100, "views.publish": 100,
}

const (
	// burstMinutes is the unpublished room above the guarantee, as others have
	// measured it. If there is less, the first refusal corrects the estimate.
	burstMinutes = 3
	// How often a call that Slack fails to answer is tried: a lookup for about
	// ten seconds, and a message, which must not be lost, for about an hour.
	lookupTries  = 7
	messageTries = 250
)

// budget estimates the limit of a method. Posts are limited per channel.
func budget(method, channel string) store.Budget {
	rate := cmp.Or(perMinute[method], 50)
	if method == "chat.postMessage" {
		return store.Budget{Key: method + "/" + channel, PerMinute: rate, Burst: 3}
	}
	return store.Budget{Key: method, PerMinute: rate, Burst: rate * burstMinutes}
}

// A pacer shares Slack's rate limits among threads and replicas.
type pacer struct {
	store      store.Store
	metrics    *metrics.Metrics
	turnstiles map[string]*turnstile // for the methods that have optional calls
}

// A turnstile lets the optional calls of one method through, one at a time.
type turnstile struct {
	busy     chan struct{}
	dryUntil time.Time // until then, the store need not be asked
}

func newPacer(s store.Store, m *metrics.Metrics) *pacer {
	return &pacer{s, m, map[string]*turnstile{
		"chat.update":   {busy: make(chan struct{}, 1)},
		"reactions.add": {busy: make(chan struct{}, 1)},
	}}
}

// try makes a call that somebody is waiting for. It fails with a rate limit
// error if Slack refuses it, or has lately refused others.
func (p *pacer) try(ctx context.Context, method, channel string, call func() error) error {
	b := budget(method, channel)
	// Without the store there is no estimate, and Slack itself has the last word.
	if grant, err := p.store.Take(ctx, b, store.Urgent); err == nil && !grant.OK {
		return &slack.RateLimitedError{RetryAfter: grant.Wait}
	}
	return p.observe(ctx, method, b, call())
}

// spare makes a call only if the method has more than keep calls to spare, and
// returns the share of its budget that is left. Such calls go one at a time, so
// that a wrong estimate costs one refusal; one that is still waiting when quit
// closes is not made.
func (p *pacer) spare(ctx context.Context, quit <-chan struct{}, method string, keep int, call func() error) (left float64, _ error) {
	turnstile := p.turnstiles[method]
	select {
	case turnstile.busy <- struct{}{}:
		defer func() { <-turnstile.busy }()
	case <-quit:
		return 0, context.Canceled
	}
	if wait := time.Until(turnstile.dryUntil); wait > 0 {
		return 0, &slack.RateLimitedError{RetryAfter: wait}
	}
	b := budget(method, "")
	grant, err := p.store.Take(ctx, b, keep)
	if err != nil {
		return 0, err
	}
	if !grant.OK {
		wait := min(grant.Wait, time.Second) // keep may be lower by then
		turnstile.dryUntil = time.Now().Add(wait)
		return 0, &slack.RateLimitedError{RetryAfter: wait}
	}
	return grant.Left / b.Burst, p.observe(ctx, method, b, call())
}

// observe learns from a call's error, and returns it.
func (p *pacer) observe(ctx context.Context, method string, b store.Budget, err error) error {
	if wait, refused := busy(err); refused {
		p.metrics.SlackRefusals.WithLabelValues(method).Inc()
		_ = p.store.Refuse(ctx, b, wait) // the caller waits in any case
	} else if err != nil && code(err) == "" && ctx.Err() == nil {
		p.metrics.SlackErrors.WithLabelValues(method).Inc()
	}
	return err
}

// persist repeats attempt through rate limits, and through so many passing failures.
func persist(ctx context.Context, tries int, attempt func() error) error {
	for failures := 0; ; {
		err := attempt()
		wait, refused := busy(err)
		if !refused {
			if failures++; err == nil || code(err) != "" || failures == tries {
				return err
			}
			wait = backoff(failures)
		}
		if err := pause(ctx, wait); err != nil {
			return err
		}
	}
}

// A pacedTransport gives a slack-go client the shared budgets. It resends what
// Slack refused, and after other failures only what merely reads.
type pacedTransport struct {
	pacer  *pacer
	next   http.RoundTripper
	apiURL string
}

func (t *pacedTransport) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	address, _, _ := strings.Cut(req.URL.String(), "?")
	method, isAPI := strings.CutPrefix(address, t.apiURL)
	if !isAPI || strings.Contains(method, "/") || req.Body != nil && req.GetBody == nil { // a file's content
		return t.next.RoundTrip(req)
	}
	if req.Body != nil {
		defer req.Body.Close()
	}
	ctx := req.Context()
	once := func() (err error) {
		fresh := req.Clone(ctx)
		if req.GetBody != nil {
			if fresh.Body, err = req.GetBody(); err != nil {
				return err
			}
		}
		if resp, err = t.next.RoundTrip(fresh); err != nil { //nolint:bodyclose // the caller closes the one that is returned
			return err
		}
		if err = statusError(resp); err != nil {
			resp.Body.Close()
		}
		return err
	}
	reads := strings.HasSuffix(method, ".info") || strings.HasSuffix(method, ".list") || strings.HasSuffix(method, ".members")
	stopped := persist(ctx, lookupTries, func() error {
		err = t.pacer.try(ctx, method, "", once)
		if _, refused := busy(err); refused || reads {
			return err
		}
		return nil
	})
	if err := cmp.Or(stopped, err); err != nil {
		return nil, err
	}
	return resp, nil
}
