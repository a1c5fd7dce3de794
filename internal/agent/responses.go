package agent

import (
	"context"
	"encoding/json"

	"github.com/sashabaranov/go-openai"
)

const functionCall = "function_call"

// responses is the Responses dialect, and the state of one reply in it. It
// keeps nothing with the provider: each request carries the items of the last.
type responses struct {
	items []json.RawMessage
}

func (*responses) open(ctx context.Context, api *openai.Client, _ *exchange, req Request) (eventStream, error) {
	var tools []openai.ResponseTool
	for _, t := range req.Tools {
		tool := openai.NewResponseFunctionTool(openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: schemaFor(t)})
		tool.Parameters["strict"] = false // or the model fills in every optional argument
		tools = append(tools, tool)
	}
	var input []any
	for _, m := range req.Messages {
		input = appendInput(input, m, opaqueFor(req.Model, m).Items)
	}
	return api.CreateResponseStream(ctx, openai.CreateResponseRequest{
		Model: req.Model, Instructions: req.System, Input: input, Tools: tools,
		Store: new(false), Include: []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent},
	})
}

func appendInput(input []any, m Message, items []json.RawMessage) []any {
	switch {
	case len(items) > 0:
		for _, item := range items {
			input = append(input, item)
		}
		return input
	case m.Role == ToolResult:
		return append(input, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: m.CallID, Output: m.Text})
	case len(m.Images) > 0:
		var parts []any
		for _, image := range m.Images {
			parts = append(parts, openai.ResponseInputImage{Type: "input_image", Detail: "auto", ImageURL: dataURL(image)})
		}
		parts = append(parts, openai.ResponseInputText{Type: "input_text", Text: m.Text})
		return append(input, openai.ResponseInputMessage{Role: string(m.Role), Content: parts})
	case m.Text != "" || len(m.Calls) == 0:
		input = append(input, openai.ResponseInputMessage{Role: string(m.Role), Content: m.Text})
	}
	for _, call := range m.Calls {
		input = append(input, callItem(call))
	}
	return input
}

func callItem(c Call) openai.ResponseOutputItem {
	return openai.ResponseOutputItem{Type: functionCall, CallID: c.ID, Name: c.Name, Arguments: string(c.Args)}
}

type responseEvent struct {
	Type     openai.ResponseStreamEventType `json:"type"`
	Object   string                         `json:"object"`
	Delta    string                         `json:"delta"`
	Item     json.RawMessage                `json:"item"`
	Error    json.RawMessage                `json:"error"`
	Response json.RawMessage                `json:"response"`
}

func (r *responses) read(data []byte, d *draft) error {
	var event responseEvent
	if err := decodeEvent(data, &event); err != nil {
		return err
	}
	if present(event.Error) || event.Type == openai.ResponseStreamEventError {
		return refusalIn(data)
	}
	switch event.Type {
	case openai.ResponseStreamEventOutputTextDelta, openai.ResponseStreamEventRefusalDelta:
		d.write(event.Delta)
	case openai.ResponseStreamEventReasoningSummaryTextDelta, openai.ResponseStreamEventReasoningTextDelta:
		d.reasoning.WriteString(event.Delta)
	case openai.ResponseStreamEventOutputItemDone:
		r.items = append(r.items, event.Item)
	case openai.ResponseStreamEventCompleted, openai.ResponseStreamEventIncomplete, openai.ResponseStreamEventFailed:
		return r.conclude(event.Response, d)
	}
	if event.Object == "response" { // from a server that does not stream
		return r.conclude(data, d)
	}
	return nil
}

func (r *responses) conclude(data []byte, d *draft) error {
	var final struct {
		Status     openai.ResponseStatus            `json:"status"`
		Error      json.RawMessage                  `json:"error"`
		Incomplete openai.ResponseIncompleteDetails `json:"incomplete_details"`
		Output     []json.RawMessage                `json:"output"` // raw, because the typed item drops encrypted_content
		Usage      openai.ResponseUsage             `json:"usage"`
	}
	if err := decodeEvent(data, &final); err != nil {
		return err
	}
	switch {
	case present(final.Error):
		return refusalIn(final.Error)
	case final.Status == openai.ResponseStatusFailed:
		return &refusal{message: "status: failed"}
	case final.Incomplete.Reason == "content_filter":
		return errFiltered
	case len(final.Output) > 0:
		r.items = final.Output
	}
	d.ended, d.closed, d.truncated = true, true, final.Status == openai.ResponseStatusIncomplete
	d.usage = Usage{final.Usage.InputTokens, final.Usage.OutputTokens}
	return nil
}

func (r *responses) finish(d *draft) (calls []Call, _ opaque) {
	streamed := d.content.Len() > 0
	for i, raw := range r.items {
		var item struct {
			openai.ResponseOutputItem
			Arguments json.RawMessage `json:"arguments"` // a string, or the object itself
		}
		_ = json.Unmarshal(raw, &item) // an item of another shape only needs to go back
		switch {
		case item.Type == functionCall:
			args := textOf(item.Arguments)
			call := d.call(item.CallID, item.Name, []byte(args))
			if calls = append(calls, call); call.ID != item.CallID || string(call.Args) != args {
				mended := callItem(call)
				mended.ID = item.ID
				r.items[i] = must(json.Marshal(mended))
			}
		case item.Type == "message" && !streamed:
			for _, part := range item.Content {
				d.write(part.Text + part.Refusal)
			}
		}
	}
	return calls, opaque{Items: r.items}
}
