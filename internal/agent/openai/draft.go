package openai

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/weft/weft/internal/agent"
)

const thinkOpen, thinkClose = "<think>", "</think>"

// A draft is a reply while it streams. Adding to it takes time in proportion
// to what is added, not to what is there.
type draft struct {
	onText    func(string)
	continues bool // an answer that ran into the output limit
	content   strings.Builder
	reasoning strings.Builder
	usage     agent.Usage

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
	answer := d.answer()
	mayOpenThinking := strings.HasPrefix(thinkOpen, strings.TrimLeftFunc(answer, unicode.IsSpace))
	if d.onText != nil && len(answer) != d.shown && !mayOpenThinking {
		d.shown = len(answer)
		d.onText(answer)
	}
}

// restart empties the content. What was shown stays until more is written.
func (d *draft) restart() {
	d.content.Reset()
	d.answerAt, d.searched, d.shown = 0, 0, 0
}

// replace makes text the whole content.
func (d *draft) replace(text string) {
	if text != d.content.String() {
		d.restart()
		d.write(text)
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
	quotesTags := strings.Contains(before, thinkOpen) || strings.Count(before, "`")%2 == 1
	if d.thinking() || d.reasoning.Len() == 0 && !quotesTags {
		d.reasoning.WriteString(strings.Replace(before, thinkOpen, "", 1))
		d.answerAt, d.shown = d.searched, 0
	}
}

func (d *draft) thinking() bool {
	start := strings.TrimLeftFunc(d.content.String(), unicode.IsSpace)
	return d.answerAt == 0 && strings.HasPrefix(start, thinkOpen)
}

func (d *draft) answer() string {
	if d.thinking() {
		return ""
	}
	if d.continues && d.answerAt == 0 {
		return d.content.String() // its first space or line break parts it from the words before
	}
	return strings.TrimLeftFunc(d.content.String()[d.answerAt:], unicode.IsSpace)
}

func (d *draft) reply(req agent.Request, calls []agent.Call, back opaque) agent.Reply {
	message := agent.Message{Role: agent.Assistant, Text: d.answer(), Reasoning: d.reasoning.String(), Calls: calls}
	// Only a message that the conversation goes on from is ever sent back.
	if len(calls) > 0 || d.truncated {
		message.Opaque = encode(back)
	}
	if d.usage.Input == 0 {
		d.usage.Input = req.Tokens()
	}
	if d.usage.Output == 0 {
		d.usage.Output = message.Tokens()
	}
	return agent.Reply{Message: message, Usage: d.usage, Truncated: d.truncated}
}

// continuesAnswer reports whether the model's last message is an answer that was
// cut off. No other message has Opaque without calls.
func continuesAnswer(messages []agent.Message) bool {
	for _, m := range slices.Backward(messages) {
		if m.Role == agent.Assistant {
			return len(m.Opaque) > 0 && len(m.Calls) == 0
		}
	}
	return false
}

// call checks a finished call. At the output limit even valid arguments may
// belong to a batch that was cut short, so none of it runs.
func (d *draft) call(id, name string, args []byte) agent.Call {
	call := agent.Call{ID: id, Name: name, Args: bytes.TrimSpace(args)}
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
