package bot

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/slack-go/slack"
)

// callTimeout bounds one request to Slack.
const callTimeout = 15 * time.Second

// A result is the part of a Web API answer that concerns messages. slack-go's
// own types fail on a whole page if one block holds an element they do not know.
type result struct {
	OK      bool   `json:"ok"`
	Error   string `json:"error"`
	TS      string `json:"ts"`
	Message *struct {
		ThreadTS string `json:"thread_ts"`
	} `json:"message"`
	Messages []wireMessage `json:"messages"`
	Page     struct {
		Next string `json:"next_cursor"`
	} `json:"response_metadata"`
}

// call makes one request, unpaced. Its errors are slack-go's.
func (b *Bot) call(ctx context.Context, method string, args url.Values) (r result, _ error) {
	header := http.Header{"Authorization": {"Bearer " + b.Settings.BotToken}, "Content-Type": {"application/x-www-form-urlencoded"}}
	body, err := b.send(ctx, b.Settings.APIURL+method, header, strings.NewReader(args.Encode()))
	if err == nil {
		err = json.Unmarshal(body, &r)
	}
	if _, partly := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !partly {
		return r, fmt.Errorf("%s: %w", method, err)
	}
	switch r.Error {
	case "ratelimited", "rate_limited", "message_limit_exceeded":
		return r, &slack.RateLimitedError{RetryAfter: defaultRetryAfter}
	}
	if !r.OK {
		return r, fmt.Errorf("%s: %w", method, slack.SlackErrorResponse{Err: r.Error})
	}
	return r, nil
}

func (b *Bot) send(ctx context.Context, address string, header http.Header, body io.Reader) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return nil, err
	}
	req.Header = header
	resp, err := b.direct.Do(req)
	if err != nil {
		return nil, errors.Unwrap(err) // without the address, which for a response is a secret
	}
	defer resp.Body.Close()
	if err := statusError(resp); err != nil {
		return nil, err
	}
	return io.ReadAll(resp.Body)
}

// A response answers a slash command or a click through its response_url.
type response struct {
	Text    string        `json:"text"`
	Blocks  []slack.Block `json:"blocks,omitempty"`
	Replace bool          `json:"replace_original"`
}

func (b *Bot) respond(ctx context.Context, address string, r response) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	_, err = b.send(ctx, address, http.Header{"Content-Type": {"application/json"}}, bytes.NewReader(body))
	return err
}

// defaultRetryAfter is the pause after a refusal that names none.
const defaultRetryAfter = 5 * time.Second

func statusError(resp *http.Response) error {
	switch resp.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusTooManyRequests:
		if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
			return &slack.RateLimitedError{RetryAfter: time.Duration(max(seconds, 1)) * time.Second}
		}
		return &slack.RateLimitedError{RetryAfter: defaultRetryAfter}
	}
	return slack.StatusCodeError{Code: resp.StatusCode, Status: resp.Status}
}

// code returns the reason for which Slack turned a call down for good. It is
// empty if the call worked, or may have, or might on another try.
func code(err error) string {
	e, _ := errors.AsType[slack.SlackErrorResponse](err)
	switch e.Err {
	case "internal_error", "fatal_error", "service_unavailable", "request_timeout":
		return ""
	}
	return e.Err
}

// busy returns how long to wait if err says that a call was not made for its rate.
func busy(err error) (time.Duration, bool) {
	if e, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return e.RetryAfter, true
	}
	return 0, false
}

// badContent reports whether Slack objects to what a message holds.
func badContent(err error) bool {
	switch code(err) {
	case "msg_too_long", "msg_blocks_too_long", "invalid_blocks", "invalid_blocks_format", "only_one_table_allowed":
		return true
	}
	return false
}

// Refusal returns Slack's reason for turning a call down, or "" if it did not or if trying again may help.
func Refusal(err error) string { return code(err) }
