package coauthor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/document"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/store"
)

// sentenceStarts are the words after "draft" that make a sentence of it.
var sentenceStarts = strings.Fields("a an the me us up my our some something this that it")

// acceptsDraft leaves sentences such as "draft a reply to Kim" to the brain,
// which can tell whether they ask for a document.
func acceptsDraft(call *handlers.Call) bool {
	if call.Request.Destination() == bot.InPrivate {
		return true
	}
	first, _, _ := strings.Cut(call.Rest, "\n")
	word, _, _ := strings.Cut(strings.ToLower(first), " ")
	isTitle := !slices.Contains(sentenceStarts, word) && utf8.RuneCountInString(first) <= document.MaxTitleChars
	return isTitle && outline(call.Request) == nil
}

func (c *Coauthor) draft(ctx context.Context, call *handlers.Call) error {
	r, templates := call.Request, c.Templates.Get()
	first, _, _ := strings.Cut(call.Rest, "\n")
	template, title := templates.Cut(c.namer(ctx)(first), r.Lang())
	if title == "" && template.Kind == "" && !slices.ContainsFunc(attachments(r), isDraft) {
		return call.Tell(msgDraftUsage, strings.Join(templates.Names(), ", "))
	}
	at, err := c.start(ctx, r, template, strings.Trim(title, `"“”「」《》`))
	if err == nil && at != here(r) {
		return call.Tell(msgStartedElsewhere, c.link(at))
	}
	return err
}

type startInput struct {
	Title    string `json:"title" jsonschema:"the document's title, in the asker's language"`
	Template string `json:"template,omitempty" jsonschema:"the closest template; leave out if none fits"`
}

const startHelp = "Start a new document that the team writes with you, section by section, " +
	"also from this discussion or an attached Markdown or Word draft. Not for a text that fits in a reply. Templates: "

func (c *Coauthor) startTool(r *handlers.Request) agent.Tool {
	templates := c.Templates.Get()
	var mu sync.Mutex // a model may call it twice at once
	start := func(ctx context.Context, in startInput) (agent.Result, error) {
		mu.Lock()
		defer mu.Unlock()
		template, err := templates.Find(in.Template, r.Lang())
		if err != nil {
			return agent.Result{}, err
		}
		at, err := c.start(ctx, r, template, in.Title)
		if err == nil && at != here(r) {
			_, err = r.Post(ctx, "doc/link", slackfmt.Content{Text: msgStartedElsewhere.In(r.Lang(), c.link(at))})
		}
		return agent.Result{Text: "Started.", Ends: true}, err
	}
	return agent.NewTool("start_document", agent.Changes, startHelp+strings.Join(templates.Names(), ", ")+".", start)
}

// start creates a document, at most one in a turn, and has it opened. It takes
// the turn's thread unless that is already about something else.
func (c *Coauthor) start(
	ctx context.Context, r *handlers.Request, template document.Template, title string,
) (document.Place, error) {
	d, err := c.newDocument(ctx, r, template, title)
	if err != nil {
		return document.Place{}, err
	}
	var discussion []bot.Message
	if r.Destination() != bot.InPrivate {
		if r.Thread().Summary() != "" { // History would lack what the summary stands for
			r.Thread().Invalidate()
		}
		if discussion, err = r.Thread().History(ctx); err != nil {
			return d.Place, err
		}
	}
	for _, m := range slices.Concat(discussion, r.Said()) {
		hear(d, m)
	}
	if !r.StartsThread() {
		if d.Place, err = c.newThread(ctx, r, d); err != nil {
			return d.Place, err
		}
		d.From = r.ThreadTS()
	}
	if err := c.library.Create(ctx, d); err != nil && !errors.Is(err, store.ErrConflict) {
		return d.Place, err
	}
	mark(r, d)
	return d.Place, later(ctx, r, d.Place, openJob, "")
}

// newThread stays in the turn's channel, so that the discussion reaches nobody new.
func (c *Coauthor) newThread(ctx context.Context, r *handlers.Request, d *document.Document) (document.Place, error) {
	opening := msgRoot.In(r.Lang(), text.Literal(d.Title), text.Inline(r.User().Name))
	if r.ThreadTS() != "" {
		opening += msgRootFrom.In(r.Lang(), c.link(here(r)))
	}
	root, err := r.PostIn(ctx, "doc/root", r.Channel(), "", slackfmt.Content{Text: opening})
	if slackapi.Gone(err) {
		return document.Place{}, msgNotInChannel.Err()
	}
	if err != nil {
		return document.Place{}, fmt.Errorf("start a thread: %w", err)
	}
	return document.Place{Channel: root.Channel, Thread: root.TS}, r.Adopt(ctx, root.Channel, root.TS)
}

// open is the job that shows a new document's card, and has the first round follow.
func (s *session) open(ctx context.Context) error {
	if len(s.doc.LeftOut) > 0 {
		warning := slackfmt.Content{Text: ":warning: " + strings.Join(s.doc.LeftOut, "\n\n:warning: ")}
		if _, err := s.request.PostIn(ctx, "doc/left out", s.doc.Channel, s.doc.Thread, warning); err != nil {
			return err
		}
	}
	if err := redraw(ctx, s, shownState{Rev: s.doc.Rev}); err != nil {
		return err
	}
	if !s.Settings.AIGuidance {
		s.say(msgByHand)
		return nil
	}
	return s.later(ctx, roundJob, openCue)
}
