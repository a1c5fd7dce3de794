package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
	fastjson "github.com/segmentio/encoding/json"
)

// The two names under which providers send reasoning and want it back.
const reasoningContentKey, reasoningKey = "reasoning_content", "reasoning"

// chat is the Chat Completions dialect, and the state of one reply in it.
type chat struct {
	calls []*partialCall
	back  opaque
}

// A chatMessage is go-openai's, with the fields that it drops.
type chatMessage struct {
	Role             string            `json:"role"`
	Content          any               `json:"content"`
	ReasoningContent *string           `json:"reasoning_content,omitempty"`
	Reasoning        string            `json:"reasoning,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
	ToolCalls        []chatCall        `json:"tool_calls,omitempty"`
	ToolCallID       string            `json:"tool_call_id,omitempty"`
}

type chatCall struct {
	openai.ToolCall
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

type chatTool struct {
	Type     openai.ToolType           `json:"type"`
	Function openai.FunctionDefinition `json:"function"`
}

func (*chat) open(ctx context.Context, api *openai.Client, x *exchange, req Request) (eventStream, error) {
	x.fields = map[string]any{"messages": chatMessages(req, x.client.settings.NullContent)}
	// Tools bypass the library too: it refuses them by the model's name, whoever serves it.
	var tools []chatTool
	for _, t := range req.Tools {
		tools = append(tools, chatTool{openai.ToolTypeFunction, openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: schemaFor(t)}})
	}
	if len(tools) > 0 {
		x.fields["tools"] = tools
	}
	return api.CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{
		Model: req.Model, StreamOptions: &openai.StreamOptions{IncludeUsage: true},
	})
}

func chatMessages(req Request, nullContent bool) []chatMessage {
	messages := make([]chatMessage, 0, len(req.Messages)+1)
	if req.System != "" {
		messages = append(messages, chatMessage{Role: openai.ChatMessageRoleSystem, Content: req.System})
	}
	for _, m := range req.Messages {
		back := opaqueFor(req.Model, m)
		out := chatMessage{Role: string(m.Role), Content: chatContent(m), ToolCallID: m.CallID, ReasoningDetails: back.Details}
		if nullContent && m.Text == "" && len(m.Calls) > 0 {
			out.Content = nil
		}
		switch back.ReasoningKey {
		case reasoningContentKey:
			out.ReasoningContent = &m.Reasoning
		case reasoningKey:
			out.Reasoning = m.Reasoning
		}
		for _, c := range m.Calls {
			out.ToolCalls = append(out.ToolCalls, chatCall{
				openai.ToolCall{ID: c.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: c.Name, Arguments: string(c.Args)}},
				back.Extras[c.ID],
			})
		}
		messages = append(messages, out)
	}
	// DeepSeek wants the field with every call, also one that came with no reasoning.
	if slices.ContainsFunc(messages, func(m chatMessage) bool { return m.ReasoningContent != nil }) {
		for i, m := range messages {
			if len(m.ToolCalls) > 0 && m.ReasoningContent == nil {
				messages[i].ReasoningContent = new("")
			}
		}
	}
	return messages
}

func chatContent(m Message) any {
	if len(m.Images) == 0 {
		return m.Text
	}
	var parts []openai.ChatMessagePart
	for _, image := range m.Images {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: dataURL(image)}})
	}
	if m.Text != "" {
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: m.Text})
	}
	return parts
}

type chatChunk struct {
	Object  string          `json:"object"`
	Error   json.RawMessage `json:"error"`
	Choices []struct {
		Delta        chatDelta       `json:"delta"`
		Message      *chatDelta      `json:"message"` // from a server that does not stream
		FinishReason string          `json:"finish_reason"`
		Error        json.RawMessage `json:"error"`
	} `json:"choices"`
	Usage *openai.Usage `json:"usage"`
}

type chatDelta struct {
	Content          string            `json:"content"`
	Refusal          string            `json:"refusal"`
	ReasoningContent *string           `json:"reasoning_content"`
	Reasoning        string            `json:"reasoning"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details"`
	ToolCalls        []callDelta       `json:"tool_calls"`
}

type callDelta struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"` // a fragment as a string, or the whole object
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content"`
}

func (c *chat) read(event []byte, d *draft) error {
	var chunk chatChunk
	if err := decodeEvent(event, &chunk); err != nil {
		return err
	}
	if present(chunk.Error) || chunk.Object == "error" {
		return refusalIn(event)
	}
	if u := chunk.Usage; u != nil {
		d.usage = Usage{u.PromptTokens, u.CompletionTokens}
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := &chunk.Choices[0]
	switch {
	case present(choice.Error):
		return refusalIn(choice.Error)
	case choice.FinishReason == "error" || choice.FinishReason == "insufficient_system_resource":
		return &refusal{message: "finish_reason: " + choice.FinishReason}
	case choice.FinishReason == string(openai.FinishReasonContentFilter):
		return errFiltered
	}
	delta := &choice.Delta
	if choice.Message != nil && d.content.Len() == 0 && len(c.calls) == 0 && delta.Content == "" {
		delta, d.ended = choice.Message, true
	}
	c.add(delta, d)
	d.ended = d.ended || choice.FinishReason != ""
	d.truncated = d.truncated || choice.FinishReason == string(openai.FinishReasonLength)
	return nil
}

// maxFastEvent bounds an event's nesting by its size. The fast decoder has no
// limit of its own, and a stack overflow ends the process.
const maxFastEvent = 10_000

// decodeEvent takes broken JSON for a stream that was cut off mid-line.
func decodeEvent(event []byte, v any) error {
	unmarshal := fastjson.Unmarshal // once for every word of a reply
	if len(event) > maxFastEvent {
		unmarshal = json.Unmarshal
	}
	err := unmarshal(event, v)
	switch {
	case err == nil:
		return nil
	case !json.Valid(event):
		return io.ErrUnexpectedEOF
	}
	return &strangeReply{string(event)}
}

func (c *chat) add(delta *chatDelta, d *draft) {
	switch text := delta.ReasoningContent; {
	case text != nil && (*text != "" || delta.Reasoning == ""):
		c.back.ReasoningKey = cmp.Or(c.back.ReasoningKey, reasoningContentKey)
		d.reasoning.WriteString(*text)
	case delta.Reasoning != "":
		c.back.ReasoningKey = reasoningKey
		d.reasoning.WriteString(delta.Reasoning)
	}
	c.back.Details = append(c.back.Details, delta.ReasoningDetails...)
	d.write(delta.Content + delta.Refusal)
	for _, part := range delta.ToolCalls {
		call := c.callFor(part)
		call.name = cmp.Or(call.name, part.Function.Name)
		call.args.WriteString(textOf(part.Function.Arguments))
		if present(part.ExtraContent) {
			call.extra = part.ExtraContent
		}
	}
}

type partialCall struct {
	index    *int
	id, name string
	args     strings.Builder
	extra    json.RawMessage
}

// callFor returns the call that a delta belongs to. Providers omit or repeat
// both ids and indexes, so neither decides alone.
func (c *chat) callFor(part callDelta) *partialCall {
	for _, call := range slices.Backward(c.calls) {
		switch {
		case part.ID != "" && part.ID != call.id:
			continue
		case part.ID == "" && call.atOtherIndex(part):
			continue
		}
		if part.Function.Name == "" || !call.endsBefore(part) {
			return call
		}
		break
	}
	c.calls = append(c.calls, &partialCall{index: part.Index, id: part.ID})
	return c.calls[len(c.calls)-1]
}

// endsBefore reports whether a delta that bears a name starts another call.
func (p *partialCall) endsBefore(part callDelta) bool {
	if p.name != "" && p.name != part.Function.Name {
		return true
	}
	// Some servers repeat the name with every fragment, a last empty one included.
	opens := strings.HasPrefix(strings.TrimSpace(textOf(part.Function.Arguments)), "{") ||
		part.ID == "" && part.Index == nil || p.atOtherIndex(part)
	return opens && json.Valid([]byte(p.args.String()))
}

func (p *partialCall) atOtherIndex(part callDelta) bool {
	return part.Index != nil && p.index != nil && *part.Index != *p.index
}

func (c *chat) finish(d *draft) (calls []Call, _ opaque) {
	c.back.Extras = map[string]json.RawMessage{}
	for _, p := range c.calls {
		if slices.ContainsFunc(calls, func(c Call) bool { return c.ID == p.id }) {
			p.id = "" // each result must name one call
		}
		call := d.call(p.id, cmp.Or(p.name, "unnamed"), []byte(p.args.String()))
		if calls = append(calls, call); p.extra != nil {
			c.back.Extras[call.ID] = p.extra
		}
	}
	return calls, c.back
}
