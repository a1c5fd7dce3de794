// Package coauthor lets a team write a document with weft in a thread. Package
// document holds the rules; this one connects them to Slack and to the model.
//
// Three types do a turn's work, each on a [session]:
//
//   - An author runs the model, in the thread's own turns.
//   - Controls carry out commands, clicks and edits by hand. They never call the
//     model, and run beside the thread, so they work while it hangs or is down.
//   - A display keeps the card and the preview current. It runs in a job of its own,
//     also beside the thread, and so is never in the way of a reply.
//
// The package owns one kind of record:
//
//	coauthor/<id>   where a document's card and preview are
package coauthor

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/configdir"
	"github.com/weft/weft/internal/document"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/text/extract"
	"github.com/weft/weft/skills"
	"github.com/weft/weft/store"
)

// Options are what the co-author is built from.
type Options struct {
	Bot       *bot.Bot
	Settings  document.Settings
	Templates *configdir.Folder[document.Templates]
	Catalog   *skills.Catalog
	// Consult lets an agent ask the experts about a request.
	Consult func(ctx context.Context, r *handlers.Request, a *agent.Agent, asked string)
	// ReadFile returns what a shared file holds.
	ReadFile func(context.Context, *bot.Bot, slackapi.File) (extract.Content, error)
}

// A Coauthor writes documents with teams.
type Coauthor struct {
	Options
	library document.Library
	// hasDocuments is set once the library is known to have had one.
	hasDocuments atomic.Bool
}

// The jobs that wait their turn in the thread.
const (
	roundJob    = "doc.round"
	fillJob     = "doc.fill"
	readersJob  = "doc.readers"
	continueJob = "doc.continue"
	syncJob     = "doc.sync"
)

// The jobs that run beside the thread.
const (
	openJob    = "doc.open"
	controlJob = "doc.control"
	editedJob  = "doc.edited"
	drawJob    = "doc.draw"
)

func runsBeside(job string) bool {
	return job == openJob || job == controlJob || job == editedJob || job == drawJob
}

// New returns a co-author whose documents are in the bot's store.
func New(opt Options) *Coauthor {
	return &Coauthor{Options: opt, library: document.Library{Store: opt.Bot.Store}}
}

// Feature returns what the co-author adds besides its answers.
func (c *Coauthor) Feature() handlers.Feature {
	return handlers.Feature{
		Name:     "documents",
		Commands: c.commands(),
		Clicks:   c.clicks(),
		Jobs: map[string]handlers.Func{
			roundJob:    c.authorJob(author.cuedRound),
			fillJob:     c.authorJob(author.fill),
			readersJob:  c.authorJob(author.testReaders),
			continueJob: c.authorJob(author.continueRequested),
			syncJob:     c.job((*session).catchUp),
			openJob:     c.job((*session).open),
			editedJob:   c.job((*session).edited),
			controlJob:  c.control,
			drawJob:     c.draw,
		},
		Forms: map[string]handlers.FormFunc{editorForm: c.saveEditor},
		Actions: map[string]handlers.Action{
			discardKind:  {Run: c.discardNow},
			continueKind: {Run: c.continueNow, Unquoted: true},
		},
		Context: c.noticeDocuments,
		Tools:   c.tools,
		Home:    c.drafts,
		Forget:  c.forget,
	}
}

// noticeDocuments runs before an agent gets its tools, and adds nothing to its prompt.
func (c *Coauthor) noticeDocuments(ctx context.Context, _ *handlers.Request) (none handlers.Briefing, _ error) {
	if c.hasDocuments.Load() {
		return none, nil
	}
	empty, err := c.library.Empty(ctx)
	if err == nil && !empty {
		c.hasDocuments.Store(true)
	}
	return none, err
}

// tools are how an agent starts, reads and continues the team's documents.
func (c *Coauthor) tools(r *handlers.Request) []agent.Tool {
	switch {
	case outline(r) != nil:
		return []agent.Tool{c.readTool(r)}
	case !c.hasDocuments.Load():
		return []agent.Tool{c.startTool(r)}
	}
	return []agent.Tool{c.startTool(r), c.readTool(r), c.continueTool(r)}
}

// Answer replies in a thread that has a document, and reports whether it has one.
func (c *Coauthor) Answer(ctx context.Context, r *handlers.Request, task handlers.Task) (hasDocument bool, _ error) {
	if r.StartsThread() || r.Destination() != bot.InThread {
		return false, nil
	}
	forgotten := outline(r) == nil
	s, err := c.load(ctx, r, here(r).ID())
	switch {
	case errors.Is(err, store.ErrNotFound):
		return false, nil
	case err != nil:
		return true, err
	case task.Instruction != "": // the result of a call that someone approved
		return true, author{s}.run(ctx, func(a author, ctx context.Context) error { return a.round(ctx, task.Instruction) })
	case forgotten: // and so it was not known that the message may be a command here
		if ran, err := r.RunCommand(ctx); ran {
			return true, err
		}
	}
	return true, author{s}.run(ctx, author.converse)
}

// job makes a job of work on its thread's document, which may have been deleted since.
func (c *Coauthor) job(work func(*session, context.Context) error) handlers.Func {
	return func(ctx context.Context, r *handlers.Request) error {
		s, err := c.load(ctx, r, here(r).ID())
		if err != nil {
			return store.IgnoreNotFound(err)
		}
		return work(s, ctx)
	}
}

func (c *Coauthor) authorJob(work func(author, context.Context) error) handlers.Func {
	return c.job(func(s *session, ctx context.Context) error { return author{s}.run(ctx, work) })
}

// newJob returns the event that starts a job in a thread, once per cause.
func newJob(job, cause string, at document.Place, user, value string) bot.Event {
	return bot.Event{
		ID: job + "/" + cause, Action: job, Value: value, UserID: user,
		Channel: at.Channel, ThreadTS: at.Thread, Beside: runsBeside(job),
	}
}

// later runs a job after a request, with its principal and, in its own thread, its language.
// The value is part of the job's name, since a turn that is resumed may have more to pass on than it had before.
func later(ctx context.Context, r *handlers.Request, at document.Place, job, value string) error {
	e := newJob(job, bot.Digest(r.ID(), at.ID(), value), at, r.User().ID, value)
	if here(r) == at && r.Destination() == bot.InThread {
		e.Lang = r.Lang()
	}
	return r.Bot().Enqueue(ctx, e)
}

// encode returns a job's value.
func encode(v any) string {
	data, _ := json.Marshal(v) // this package's types always encode
	return string(data)
}

// valueOf is the reverse of encode, for the running job.
func valueOf[T any](r *handlers.Request) (v T, err error) {
	err = json.Unmarshal([]byte(r.Event().Value), &v)
	return v, err
}

func here(r *handlers.Request) document.Place {
	return document.Place{Channel: r.Channel(), Thread: r.ThreadTS()}
}

func person(u slackapi.User) document.Person { return document.Person{ID: u.ID, Name: u.Name} }

func (c *Coauthor) link(p document.Place) string {
	return c.Bot.Slack.Link(slackapi.Ref{Channel: p.Channel, TS: p.Thread}, "")
}

// titleLink is a document's title as a link to its thread, in Markdown.
func (c *Coauthor) titleLink(title string, at document.Place) string {
	return "[" + text.Literal(title) + "](" + c.link(at) + ")"
}
