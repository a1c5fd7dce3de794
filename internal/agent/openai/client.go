// Package openai is an [agent.Model] behind either of OpenAI's APIs, Chat
// Completions and Responses, as OpenAI and the servers that imitate it speak them.
//
// A request waits its turn if the provider is at its limit (queue.go), is written
// in one API's form (chat_request.go, responses.go) and sent (exchange.go). Its
// events (events.go) build a reply (draft.go). A refusal (refusal.go) leads to a
// changed request (quirks.go), another try or an error for people (failure.go).
package openai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	goopenai "github.com/sashabaranov/go-openai"

	"github.com/weft/weft/internal/agent"
)

const (
	firstBackoff  = 500 * time.Millisecond
	maxBackoff    = 8 * time.Second
	maxRetryAfter = time.Minute      // a person would rather be told than wait longer
	maxReplyTime  = 20 * time.Minute // keep-alives alone must not hold a turn for ever
	maxIdleConns  = 64
)

// A Client is a model provider. It may be used concurrently.
type Client struct {
	settings Settings
	endpoint endpoint
	unusable error
	http     *http.Client

	mu     sync.Mutex
	models map[string]*model
}

// A model is what the client has learnt about one of the provider's models.
type model struct {
	quirks atomic.Uint32
	queue  queue
}

// NewClient returns a client for the settings. If they name no model or are
// wrong, every call fails with an error that says what to set.
func NewClient(s Settings) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = maxIdleConns
	transport.WriteBufferSize = 1 << 10 // a request is written once, and its buffer stays with the stream
	transport.ReadBufferSize = 2 << 10
	transport.DisableCompression = true // a decompressor costs each open stream 40 KB, and proxies buffer for it
	c := &Client{settings: s.Effective(), models: map[string]*model{}}
	c.http = &http.Client{
		Transport: transport,
		// A redirect would carry the conversation and the extra headers to another address.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	c.endpoint, c.unusable = c.settings.endpoint()
	if !s.Configured() {
		c.unusable = msgModelUnset.Err()
	}
	return c
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

func (c *Client) model(name string) *model {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.models[name] == nil {
		c.models[name] = &model{queue: queue{patience: c.settings.IdleTimeout}}
	}
	return c.models[name]
}

// Next streams one reply, trying again while that may help. Unless ctx has
// ended, its error is an i18n.UserError and holds no secret.
func (c *Client) Next(ctx context.Context, req agent.Request) (agent.Reply, error) {
	if c.unusable != nil {
		return agent.Reply{}, c.unusable
	}
	req.Model = cmp.Or(req.Model, c.settings.Model)
	m := c.model(req.Model)
	turn := newTicket(req)
	defer turn.setWaiting(false)

	known := quirks(m.quirks.Load())
	for retries := 0; ; {
		if err := m.queue.enter(ctx, turn); err != nil {
			return agent.Reply{}, err
		}
		reply, err := c.attempt(ctx, req, known, turn)
		if err == nil {
			m.queue.served()
			m.quirks.Or(uint32(known)) // only now, since a refusal may merely have quoted the conversation
			return reply, nil
		}
		f := c.diagnose(err, req)
		mayRetry := retries < min(f.retries, c.settings.Retries) && f.wait <= maxRetryAfter
		if f.atLimit && mayRetry {
			m.queue.refused(turn, f)
			continue
		}
		m.queue.failed()
		switch found := quirkIn(err, known); {
		case ctx.Err() != nil:
			return agent.Reply{}, context.Cause(ctx)
		case found != 0:
			known |= found
		case !mayRetry:
			return agent.Reply{}, f.err
		default:
			if err := backOff(ctx, retries, f, err); err != nil {
				return agent.Reply{}, err
			}
			retries++
		}
	}
}

// backOff logs a failure, and pauses for longer the more retries there have been.
func backOff(ctx context.Context, retries int, f failure, cause error) error {
	backoff := min(firstBackoff<<min(retries, 8), maxBackoff)
	wait := max(f.wait, backoff/2) + rand.N(backoff/2)
	text := f.err.Error()
	if r, ok := errors.AsType[*refusal](cause); ok { // its message may quote the conversation
		text = fmt.Sprint("refused with status ", r.status)
	}
	slog.WarnContext(ctx, "model request failed; trying again", "error", text, "wait", wait.Round(time.Millisecond))
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// A dialect is one API's form of a request and of its reply's events. It holds
// the state of one reply.
type dialect interface {
	open(ctx context.Context, api *goopenai.Client, x *exchange, req agent.Request) (eventStream, error)
	// read adds one event to the draft.
	read(event []byte, d *draft) error
	// finish returns the reply's calls and what must go back with it.
	finish(d *draft) ([]agent.Call, opaque)
}

type eventStream interface {
	RecvRaw() ([]byte, error)
	Close() error
}

// attempt sends the request once.
func (c *Client) attempt(ctx context.Context, req agent.Request, q quirks, turn *ticket) (agent.Reply, error) {
	ctx, x := c.newExchange(ctx)
	defer x.end()
	config := goopenai.DefaultConfig(c.settings.APIKey)
	config.BaseURL, config.HTTPClient = c.endpoint.base, x

	var api dialect = &chat{quirks: q, nullContent: c.settings.NullContent}
	if c.settings.API == ResponsesAPI {
		api = &responses{quirks: q}
	}
	req.Messages = arrange(req.Messages, q)
	stream, err := api.open(ctx, goopenai.NewClientWithConfig(config), x, req)
	if err != nil {
		return agent.Reply{}, cmp.Or(context.Cause(ctx), err)
	}
	defer stream.Close()

	d := draft{onText: req.OnText, continues: continuesAnswer(req.Messages)}
	turn.setWaiting(false)
	for !d.closed {
		event, err := stream.RecvRaw()
		if err != nil {
			// A reply that has said why it ended is whole, even if its usage never comes.
			if d.ended || errors.Is(err, errDone) {
				break
			}
			return agent.Reply{}, cmp.Or(context.Cause(ctx), err)
		}
		if err := api.read(event, &d); err != nil {
			return agent.Reply{}, err
		}
		if d.ended {
			x.events.expectEnd()
		}
	}
	x.events.drain()
	calls, back := api.finish(&d)
	back.Model = req.Model
	return d.reply(req, calls, back), nil
}
