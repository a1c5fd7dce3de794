package agent

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"unicode"
)

const thinkOpen, thinkClose = "<think>", "</think>"

// A draft is a reply while it streams. Adding to it takes time in proportion
// to what is added, not to what is there.
type draft struct {
	onText    func(string)
	content   strings.Builder
	reasoning strings.Builder
	usage     Usage

	ended     bool // the provider has said why the reply ended
	closed    bool // and nothing more will follow
	truncated bool

	// Some servers leave the model's thinking in the content, ahead of the answer.
	answerAt int // where the answer starts in content
	searched int // how much of content is known to close no thinking
	shown    int // the length of the text last given to onText
}

// write adds to the content and shows the answer so far.
func (d *draft) write(text string) {
	if text == "" {
		return
	}
	d.content.WriteString(text)
	if d.answerAt == 0 {
		d.findAnswer()
	}
	if answer := d.answer(); d.onText != nil && len(answer) != d.shown && !strings.HasPrefix(thinkOpen, answer) {
		d.shown = len(answer)
		d.onText(answer)
	}
}

// findAnswer looks for the end of the thinking in what has just arrived.
func (d *draft) findAnswer() {
	content := d.content.String()
	// A chat template may supply the opening tag itself. A closing tag alone
	// counts if it ends a line and the text is not merely quoting it.
	tag := thinkClose + "\n"
	if d.thinking() {
		tag = thinkClose
	}
	i := strings.Index(content[d.searched:], tag)
	if i < 0 {
		d.searched = max(d.searched, len(content)-len(tag))
		return
	}
	before := content[:d.searched+i]
	d.searched += i + len(tag)
	if d.thinking() || d.reasoning.Len() == 0 && !strings.Contains(before, thinkOpen) && strings.Count(before, "`")%2 == 0 {
		d.reasoning.WriteString(strings.Replace(before, thinkOpen, "", 1))
		d.answerAt, d.shown = d.searched, 0
	}
}

func (d *draft) thinking() bool {
	return d.answerAt == 0 && strings.HasPrefix(strings.TrimLeftFunc(d.content.String(), unicode.IsSpace), thinkOpen)
}

func (d *draft) answer() string {
	if d.thinking() {
		return ""
	}
	return strings.TrimLeftFunc(d.content.String()[d.answerAt:], unicode.IsSpace)
}

func (d *draft) reply(req Request, calls []Call, back opaque) Reply {
	reply := Reply{Usage: d.usage, Truncated: d.truncated, Message: Message{
		Role: Assistant, Text: d.answer(), Reasoning: d.reasoning.String(), Calls: calls,
	}}
	// Only a message that the conversation goes on from is ever sent back.
	if len(calls) > 0 || d.truncated {
		reply.Opaque = must(json.Marshal(back))
	}
	if reply.Usage.Input == 0 {
		reply.Usage.Input = Tokens(req.System) + toolTokens(req.Tools) + size(req.Messages)
	}
	if reply.Usage.Output == 0 {
		reply.Usage.Output = size([]Message{reply.Message})
	}
	return reply
}

// call checks a finished call. At the output limit even valid arguments may
// belong to a batch that was cut short, so none of it runs.
func (d *draft) call(id, name string, args []byte) Call {
	call := Call{ID: id, Name: name, Args: bytes.TrimSpace(args)}
	if id == "" {
		call.ID = newCallID()
	}
	if !present(call.Args) {
		call.Args = json.RawMessage("{}")
	}
	if d.truncated || call.Args[0] != '{' || !json.Valid(call.Args) {
		call.Args, call.Broken = json.RawMessage("{}"), true
	}
	return call
}

// newCallID returns nine letters and digits, the one form that every provider takes.
func newCallID() string { return rand.Text()[:9] }

// opaque is the content of Message.Opaque. It goes back to the model that it came from, and to no other.
type opaque struct {
	Model string `json:"model"`

	// Chat Completions
	ReasoningKey string                     `json:"reasoning_key,omitempty"` // the field that reasoning came in
	Details      []json.RawMessage          `json:"details,omitempty"`       // OpenRouter's reasoning_details
	Extras       map[string]json.RawMessage `json:"extras,omitempty"`        // Gemini's extra_content, by call

	// Responses
	Items []json.RawMessage `json:"items,omitempty"`
}

func opaqueFor(model string, m Message) (o opaque) {
	if len(m.Opaque) == 0 || json.Unmarshal(m.Opaque, &o) != nil || o.Model != model {
		return opaque{}
	}
	return o
}

func dataURL(f File) string {
	return "data:" + cmp.Or(f.Type, http.DetectContentType(f.Data)) + ";base64," + base64.StdEncoding.EncodeToString(f.Data)
}

// schemaFor returns a tool's schema with the members that providers insist on.
func schemaFor(t Tool) json.RawMessage {
	if bytes.Contains(t.Schema, []byte(`"properties"`)) {
		return t.Schema
	}
	members := map[string]json.RawMessage{}
	if present(t.Schema) && json.Unmarshal(t.Schema, &members) != nil {
		return t.Schema
	}
	members["type"], members["properties"] = json.RawMessage(`"object"`), json.RawMessage("{}")
	return must(json.Marshal(members))
}
