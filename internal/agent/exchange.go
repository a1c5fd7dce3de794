package agent

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	fastjson "github.com/segmentio/encoding/json"
)

const (
	maxEventBytes  = 8 << 20
	maxStreamBytes = 128 << 20 // the framing of a word can take 300 bytes
	maxErrorBytes  = 16 << 10
	lineBuffer     = 1024 // longer than most events
	usageWait      = 2 * time.Second
	drainWait      = 50 * time.Millisecond
)

var (
	errDone    = errors.New("the stream ended with [DONE]")
	errSilent  = errors.New("the stream went silent")
	errTooLong = errors.New("the reply is too long")
)

// An exchange is one HTTP request and its response. It stands between go-openai
// and the network to close the library's gaps: it adds the fields that its types
// cannot carry, keeps a refusal's headers, and hands it a stream of data lines
// alone, in which it can neither trip over keep-alives nor swallow an error.
type exchange struct {
	client  *Client
	fields  map[string]any // to set in the request's body
	request []byte         // the body, until it can no longer be sent again
	end     func()

	idle     *time.Timer
	patience time.Duration

	body    io.Closer
	lines   *bufio.Scanner
	size    int
	events  int
	other   []byte       // what came before the first event and was none
	pending bytes.Buffer // the event that go-openai is reading
}

// newExchange returns the context to make the request with, which ends when the model falls silent.
func (c *Client) newExchange(ctx context.Context) (context.Context, *exchange) {
	ctx, stop := context.WithTimeoutCause(ctx, maxReplyTime, errTooLong)
	ctx, cancel := context.WithCancelCause(ctx)
	x := &exchange{client: c, patience: c.settings.IdleTimeout}
	x.idle = time.AfterFunc(x.patience, func() { cancel(errSilent) })
	x.end = func() { x.idle.Stop(); stop() }
	return ctx, x
}

// Do implements [openai.HTTPDoer].
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	if err := x.patch(req); err != nil {
		return nil, err
	}
	resp, err := x.client.http.Do(req)
	x.request = nil
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		defer resp.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status is enough to go on
		return nil, refusalOf(resp, body)
	}
	x.body, x.lines = resp.Body, bufio.NewScanner(resp.Body)
	x.lines.Buffer(make([]byte, lineBuffer), maxEventBytes)
	resp.Body = x
	return resp, nil
}

func (x *exchange) patch(req *http.Request) error {
	e := x.client.endpoint
	req.URL.RawQuery = e.query
	for name, value := range e.headers {
		req.Header.Set(name, value)
	}
	if len(x.fields)+len(e.body) == 0 {
		return nil
	}
	var original map[string]json.RawMessage
	if err := json.NewDecoder(req.Body).Decode(&original); err != nil {
		return err
	}
	fields := make(map[string]any, len(original))
	for name, value := range original {
		fields[name] = value
	}
	for name, value := range x.fields {
		fields[name] = value
	}
	for name, value := range e.body {
		if fields[name] = value; string(value) == "null" {
			delete(fields, name)
		}
	}
	body, err := fastjson.Marshal(fields)
	x.fields = nil // the conversation need not stay in memory twice while the reply streams
	x.request = body
	req.GetBody = func() (io.ReadCloser, error) { return &onceReader{x.request}, nil }
	req.Body, req.ContentLength = &onceReader{body}, int64(len(body))
	return err
}

// A onceReader lets go of what has been read, since net/http holds on to a
// request for as long as its response streams.
type onceReader struct{ rest []byte }

func (r *onceReader) Read(p []byte) (int, error) {
	n := copy(p, r.rest)
	if r.rest = r.rest[n:]; len(r.rest) > 0 {
		return n, nil
	}
	r.rest = nil
	return n, io.EOF
}

func (*onceReader) Close() error { return nil }

// Read gives go-openai the events one at a time.
func (x *exchange) Read(p []byte) (int, error) {
	if x.pending.Len() == 0 {
		event, err := x.next()
		if err != nil {
			return 0, err
		}
		// With a space after the brace, the library does not take an error for its own.
		x.pending.WriteString("data:{ ")
		x.pending.Write(event[1:])
		x.pending.WriteByte('\n')
	}
	return x.pending.Read(p)
}

// next returns the next event, which starts with a brace.
func (x *exchange) next() ([]byte, error) {
	for x.lines.Scan() {
		line := x.lines.Bytes()
		if x.size += len(line) + 1; x.size > maxStreamBytes || len(x.other) > maxEventBytes {
			return nil, errTooLong
		}
		if len(line) == 0 {
			continue
		}
		x.idle.Reset(x.patience)
		data, isData := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("\ufeff")), []byte("data:"))
		switch data = bytes.TrimSpace(data); {
		case !isData && bytes.HasPrefix(data, []byte("error:")):
			return nil, refusalIn(data[len("error:"):])
		case !isData && x.events > 0 && bytes.HasPrefix(data, []byte(`{"error"`)):
			return data, nil
		case !isData && x.events == 0 && line[0] != ':':
			x.other = append(x.other, data...)
		case !isData || len(data) == 0:
		case data[0] == '{':
			x.events, x.other = x.events+1, nil
			return data, nil
		case string(data) == "[DONE]" && x.client.settings.API == ResponsesAPI:
			return nil, io.ErrUnexpectedEOF // a whole reply has ended before, with its final event
		case string(data) == "[DONE]":
			return nil, errDone
		default:
			return nil, refusalIn(data)
		}
	}
	switch err := x.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, errTooLong
	case err != nil || x.events > 0 || len(x.other) == 0:
		return nil, io.ErrUnexpectedEOF
	case x.other[0] == '{': // the server has ignored "stream" and sent the reply whole
		x.events++
		return x.other, nil
	}
	return nil, &strangeReply{string(x.other)}
}

// expectEnd shortens the wait for what follows a finished reply.
func (x *exchange) expectEnd() {
	x.patience = min(x.patience, usageWait)
	x.idle.Reset(x.patience)
}

// drain reads to the end of the response, so that its connection is used again.
func (x *exchange) drain() {
	x.idle.Reset(drainWait)
	for x.lines.Scan() {
	}
}

// Close closes the response.
func (x *exchange) Close() error { return x.body.Close() }
