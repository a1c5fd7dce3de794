package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// What the loop itself says to the model.
const (
	nudgeLastStep = "[You have no tool calls left. Answer now with what you have, and say what you could not finish.]"
	nudgeEmpty    = "[Your reply was empty. Write the answer itself.]"
	nudgeContinue = "[Your reply was cut off by the output limit. Continue exactly where it stopped, repeating nothing.]"
)

const (
	maxContinuations = 3
	maxShrinks       = 5 // enough to get from the default window to one of 4,000 tokens
)

// reply gets a message that is worth keeping from the model: one with calls or
// a whole answer. On the last step only an answer will do.
func (r *run) reply(ctx context.Context, incoming []Message, last bool) (Reply, error) {
	req := Request{Model: r.ModelName, System: r.System, Tools: r.tools, OnWait: r.OnWait, Background: r.Background}
	extra := slices.Clip(incoming) // what this step sends after the conversation
	if last && len(req.Tools) > 0 {
		req.NoCalls = true
		extra = append(extra, Message{Role: User, Text: nudgeLastStep})
	}
	var written string // by replies that ran into the output limit
	if r.OnText != nil {
		req.OnText = func(text string) { r.OnText(r.links.expand(written + text)) }
	}
	for wasEmpty, continuations := false, 0; ; {
		reply, err := r.next(ctx, req, extra)
		if err != nil {
			return Reply{}, err
		}
		reply.Role = Assistant
		if last && len(reply.Calls) > 0 {
			reply.Calls, reply.Opaque = nil, nil
		}
		empty := len(reply.Calls) == 0 && strings.TrimSpace(written+reply.Text) == ""
		unfinished := len(reply.Calls) == 0 && reply.Truncated
		switch {
		case empty && wasEmpty:
			return Reply{}, msgModelEmpty.Err()
		case empty:
			wasEmpty = true
			extra = append(extra, Message{Role: User, Text: nudgeEmpty})
		case unfinished && continuations == maxContinuations:
			return Reply{}, msgModelRanOn.Err()
		case unfinished:
			continuations++
			written += reply.Text
			extra = append(extra, reply.Message, Message{Role: User, Text: nudgeContinue})
		default:
			reply.Text = written + reply.Text
			return reply, nil
		}
	}
}

// next calls the model, and leaves out text or images if it objects to them.
func (r *run) next(ctx context.Context, req Request, extra []Message) (Reply, error) {
	req.Messages = r.prompt(extra)
	for shrinks := 0; ; {
		reply, err := r.Model.Next(ctx, req)
		switch {
		case errors.Is(err, ErrOverflow) && shrinks < maxShrinks:
			shrinks++
			refused := size(req.Messages)
			r.budget = refused / 2
			req.Messages = r.prompt(extra)
			if size(req.Messages) >= refused {
				return reply, err
			}
		case errors.Is(err, ErrNoVision) && !r.noVision:
			r.noVision = true
			req.Messages = r.prompt(extra)
		default:
			return reply, err
		}
	}
}

// prompt returns as much of the conversation, and of what follows it, as the model takes.
func (r *run) prompt(extra []Message) []Message {
	messages := slices.Concat(r.messages, extra)
	if r.noVision {
		nameAllImages(messages)
	} else {
		limitToolPictures(messages)
	}
	return fit(messages, r.request, r.budget)
}
