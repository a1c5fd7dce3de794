package coauthor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/document"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
)

// A cue tells the model what a round is for when no message does.
const (
	openCue     = "The document has just been started. Take what you can from what was said, and open the context stage."
	refineCue   = "The team is ready to refine. Propose points for the section that most needs work."
	pointsCue   = "Propose points for the section %q."
	pickedCue   = "Points have just been chosen: see the open lists. Write each section that has chosen points now."
	readerCue   = "Fix the sections that the reader test sent back. Ask the team for whatever you cannot know."
	continueCue = "The last request came from another thread. Act on it."
)

// An author runs the model on a document.
type author struct{ *session }

// run does work that needs the model, and keeps commands from waiting for it.
func (a author) run(ctx context.Context, work func(author, context.Context) error) error {
	stop := forwardMeanwhile(ctx, a.request)
	defer stop() // in case of a panic
	err := work(a, ctx)
	stop() // the job that follows must wait for the reply
	mark(a.request, a.doc)
	a.shown.addAll(a.doc)
	return a.followUp(ctx, syncJob, err)
}

// converse answers what people said.
func (a author) converse(ctx context.Context) error {
	r := a.request
	if !a.Settings.AIGuidance {
		if r.Event().Mention {
			a.say(msgByHand)
		}
		return a.listen(ctx)
	}
	chosen, needsAnswer := false, false
	for _, m := range r.Said() {
		c, err := a.choose(ctx, m, chosen)
		if err == nil && c.Refusal != "" {
			_, err = r.Post(ctx, "picks/"+m.TS, slackfmt.Content{Text: c.Refusal})
		}
		if err != nil {
			return err
		}
		chosen = chosen || c.Made
		needsAnswer = needsAnswer || c.Refusal == ""
	}
	switch {
	case chosen:
		return a.round(ctx, pickedCue)
	case needsAnswer:
		return a.round(ctx, "")
	}
	return nil
}

// cuedRound is the job of a round that no message asked for.
func (a author) cuedRound(ctx context.Context) error {
	cue := a.request.Event().Value
	somebodyWasQuicker := cue == openCue && a.doc.Round > 0 && !a.request.Resumed()
	if somebodyWasQuicker {
		return nil
	}
	return a.round(ctx, cue)
}

// round runs the model once over the thread's state, and shows what it did.
func (a author) round(ctx context.Context, cue string) error {
	r := a.request
	if err := a.listen(ctx); err != nil {
		return err
	}
	before, err := bot.Step(ctx, r.Turn, "doc/baseline", func() (baseline, error) { return baselineOf(a.doc), nil })
	if err != nil {
		return err
	}
	model, p, err := a.agent(ctx, cue)
	if err != nil {
		return err
	}
	out, err := model.Run(ctx, p.messages(cue))
	switch {
	case err != nil && ctx.Err() != nil: // a reply that is stopped keeps its text, and what was written stands
		_, reportErr := a.report(context.WithoutCancel(ctx), before)
		return errors.Join(err, reportErr)
	case i18n.IsUserError(err):
		return cmp.Or(a.reportUnfinished(ctx, before), err)
	case err != nil:
		return err
	}
	said := cmp.Or(out.Text, out.Aside)
	if slices.ContainsFunc(out.Steps, func(step agent.Step) bool { return step.Call.Name == staySilent }) {
		said = ""
	}
	r.Reply().SetText(said)
	blocks, err := a.report(ctx, before)
	if err != nil || r.Reply().Text() == "" && len(blocks) == 0 {
		return err
	}
	a.shareFiles(ctx, out.Steps)
	if a.Settings.ShowReasoning && out.Reasoning != "" {
		blocks = append(blocks, slackfmt.Note(msgReasoning.In(r.Lang(), slackfmt.Escape(out.Reasoning))))
	}
	return a.endRound(ctx, blocks)
}

func (a author) shareFiles(ctx context.Context, steps []agent.Step) {
	var files []agent.File
	for _, step := range steps {
		files = append(files, step.Result.Files...)
	}
	if _, warnings := a.request.Share(ctx, "doc", files); warnings != "" {
		a.write(strings.TrimSpace(warnings))
	}
}

// endRound counts the reply, lets the pace move the stage, and says so.
func (a author) endRound(ctx context.Context, blocks []slack.Block) error {
	r := a.request
	pace, err := bot.Step(ctx, r.Turn, "doc/pace", func() (pace document.Pace, _ error) {
		err := a.update(ctx, func(d *document.Document) error {
			if d.Once(r.ID()) {
				pace = d.EndRound()
			}
			return nil
		})
		return pace, err
	})
	if err != nil {
		return err
	}
	switch next := a.doc.Stage + 1; {
	case pace == document.Overdue:
		missing := strings.Join(a.doc.Missing(r.Lang()), msgAnd.In(r.Lang()))
		a.say(msgOverdue, next.Phrase(), text.Inline(missing))
		blocks = append(blocks, slackfmt.Buttons(a.moveButton(msgMoveOn, next)))
	case pace == document.Moved && a.doc.Stage == document.Testing:
		a.say(msgMovedOn, a.doc.Stage.Phrase())
		err = a.later(ctx, readersJob, "")
	case pace == document.Moved:
		a.say(msgMovedOn, a.doc.Stage.Phrase())
		suggest, fill := a.button(msgSuggest, pointsClick, nil), a.button(msgFill, fillClick, nil)
		blocks = append(blocks, slackfmt.Buttons(suggest, fill))
	}
	r.Reply().Set(a.content(blocks))
	return err
}

// content returns the reply's text with blocks under it.
func (a author) content(blocks []slack.Block) slackfmt.Content {
	c := slackfmt.Content{Text: a.request.Reply().Text(), Blocks: blocks}
	if c.Text == "" {
		c.Summary = msgPointsSummary.In(a.request.Lang())
	}
	return c
}
