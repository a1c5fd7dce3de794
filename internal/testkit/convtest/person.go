package convtest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weft/weft/internal/sim/slacksim"
)

// A Person is someone in a channel. They write as in Slack's composer: @weft,
// @ben, #general and links become tokens.
type Person struct {
	ID      string
	Channel string // where Say and Slash happen; #general at first
	w       *World
}

func (w *World) person(id string) Person { return Person{id, General, w} }

// Add brings in someone else, such as a guest, a stranger or, with a BotID, a bot.
// It also replaces a person of the same name.
func (w *World) Add(u slacksim.User) Person { return w.person(w.Slack.AddUser(u)) }

// In returns the same person in another channel.
func (p Person) In(channel string) Person {
	p.Channel = channel
	return p
}

// Say starts a thread.
func (p Person) Say(text string, files ...slacksim.File) Thread {
	p.w.t.Helper()
	return p.Post(slacksim.Message{Text: p.w.Slack.Encode(text), Files: files})
}

// DM starts a thread in the person's direct conversation with the bot.
func (p Person) DM(text string, files ...slacksim.File) Thread {
	p.w.t.Helper()
	return p.In(p.w.Slack.DM(p.ID)).Say(text, files...)
}

// Post sends any message, such as an alert with attachments, and returns its thread.
func (p Person) Post(m slacksim.Message) Thread {
	p.w.t.Helper()
	m.User, m.Channel = p.ID, p.Channel
	m, err := p.w.Slack.Post(m)
	p.w.must(err)
	return p.w.Thread(m)
}

// Reply writes in a thread, and returns the new message's timestamp.
func (p Person) Reply(th Thread, text string, files ...slacksim.File) string {
	p.w.t.Helper()
	m, err := p.w.Say(p.ID, th.Channel, th.TS, text, files...)
	p.w.must(err)
	return m.TS
}

// Slash runs a line such as "/skill list".
func (p Person) Slash(line string) {
	p.w.t.Helper()
	p.w.must(p.w.Slack.Slash(p.ID, p.Channel, p.w.Slack.Encode(line)))
}

// Click waits for a control, named by its label, action id or value, and uses it:
// in the person's modal, on the newest message that has it, or in their Home tab.
// For a menu or checkboxes, choices are all that is now chosen.
func (p Person) Click(control string, choices ...string) {
	p.w.t.Helper()
	var surface string
	p.w.await(fmt.Sprintf("%s to see a control %q", p.ID, control), func() (ok bool) {
		surface, ok = p.w.Locate(p.ID, control)
		return ok
	})
	p.w.must(p.w.Slack.Click(p.ID, surface, control, choices...))
}

// ClickOn uses a control of a message as it was when m was read, even if an edit
// has since removed it: the second half of a double click, or a stale screen.
func (p Person) ClickOn(m slacksim.Message, control string, choices ...string) {
	p.w.t.Helper()
	p.w.must(p.w.Slack.ClickStale(p.ID, m, control, choices...))
}

// Submit waits for a form, fills it in from pairs of field and value, and submits
// it. A field is named by its label or id; name it again to choose more options.
func (p Person) Submit(pairs ...string) {
	p.w.t.Helper()
	p.w.await(p.ID+" to see a form", func() bool { modal, _ := p.w.Slack.Modal(p.ID); return modal.Submit.Text != "" })
	values := map[string][]string{}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0]] = append(values[pair[0]], pair[1])
	}
	p.w.must(p.w.Slack.Submit(p.ID, values))
}

// Modal waits for the person's modal to show all the texts.
func (p Person) Modal(texts ...string) slacksim.View {
	p.w.t.Helper()
	return p.view("a modal", p.w.Slack.Modal, texts)
}

// Home opens the person's Home tab, and waits for it to show all the texts.
func (p Person) Home(texts ...string) slacksim.View {
	p.w.t.Helper()
	p.w.Slack.OpenHome(p.ID)
	p.w.Idle()
	return p.view("a Home tab", p.w.Slack.Home, texts)
}

func (p Person) view(what string, get func(string) (slacksim.View, bool), texts []string) (v slacksim.View) {
	p.w.t.Helper()
	p.w.await(fmt.Sprintf("%s with %q", what, texts), func() (ok bool) {
		v, ok = get(p.ID)
		return ok && containsAll(v.Content(), texts)
	})
	return v
}

// Told waits for an ephemeral message to the person that has all the texts.
func (p Person) Told(texts ...string) slacksim.Message {
	p.w.t.Helper()
	return p.w.expect("a private message to "+p.ID, p.private, texts)
}

// Private waits until the bot is idle, and lists its ephemeral messages to the person.
func (p Person) Private() Messages {
	p.w.t.Helper()
	p.w.Idle()
	return p.w.posted(p.private)
}

func (p Person) private(m slacksim.Message) bool { return m.OnlyFor == p.ID }

// A Thread is a message and its replies.
type Thread struct {
	Channel, TS string
	w           *World
}

// Thread returns the thread that a message starts or is in.
func (w *World) Thread(m slacksim.Message) Thread { return Thread{m.Channel, m.Root(), w} }

// Expect waits for a reply of the bot that has all the texts, and returns the
// newest. It may be an old one, or one that is still being written.
func (th Thread) Expect(texts ...string) slacksim.Message {
	th.w.t.Helper()
	return th.w.expect("a reply under "+th.TS, th.holds, texts)
}

// Replies waits until the bot is idle, and lists its replies that everyone sees.
func (th Thread) Replies() Messages {
	th.w.t.Helper()
	th.w.Idle()
	return th.w.posted(th.holds)
}

func (th Thread) holds(m slacksim.Message) bool { return m.Thread == th.TS && m.OnlyFor == "" }

// Expect waits for any message of the bot, anywhere, that has all the texts.
func (w *World) Expect(texts ...string) slacksim.Message {
	w.t.Helper()
	return w.expect("a message", func(slacksim.Message) bool { return true }, texts)
}

// Posted waits until the bot is idle, and lists all its messages, ephemeral ones too.
func (w *World) Posted() Messages {
	w.t.Helper()
	w.Idle()
	return w.posted(func(slacksim.Message) bool { return true })
}

// Messages are oldest first.
type Messages []slacksim.Message

// Content is all that can be read in the messages.
func (ms Messages) Content() string {
	lines := make([]string, len(ms))
	for i, m := range ms {
		lines[i] = m.Content()
	}
	return strings.Join(lines, "\n")
}

// With keeps the messages that have all the texts.
func (ms Messages) With(texts ...string) Messages {
	return slices.DeleteFunc(slices.Clone(ms), func(m slacksim.Message) bool { return !containsAll(m.Content(), texts) })
}

func containsAll(content string, texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(content, text) })
}

func (w *World) posted(keep func(slacksim.Message) bool) Messages {
	return slices.DeleteFunc(w.Slack.Messages(), func(m slacksim.Message) bool {
		return m.User != slacksim.BotUser || !m.Shown() || !keep(m)
	})
}

func (w *World) expect(what string, keep func(slacksim.Message) bool, texts []string) slacksim.Message {
	w.t.Helper()
	var found Messages
	w.await(fmt.Sprintf("%s with %q", what, texts), func() bool {
		found = w.posted(keep).With(texts...)
		return len(found) > 0
	})
	return found[len(found)-1]
}

// await waits for a condition on the workspace.
func (w *World) await(what string, done func() bool) {
	w.t.Helper()
	w.within(what, func(ctx context.Context) error { return w.Slack.Wait(ctx, done) })
}
