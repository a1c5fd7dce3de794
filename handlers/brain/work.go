package brain

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/handlers/approval"
	"github.com/weft/weft/handlers/conversation"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/experts"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/tools"
	"github.com/weft/weft/internal/tools/observe"
)

const (
	expertSteps  = 24
	maxShownTask = 120 // characters
	clock        = "2006-01-02 15:04 UTC"
)

// dispatcher returns a dispatcher whose tasks are steps of the turn, journaled under the dispatching agent's name.
func (s *session) dispatcher(ctx context.Context, owner string, request func() string) *experts.Dispatcher {
	r := s.request
	return &experts.Dispatcher{
		Experts: s.Available(ctx, r), Request: request,
		Work: func(ctx context.Context, o experts.Available, task experts.Task) (experts.Report, error) {
			// Named by its content, a task finds its own steps even if another expert has gone since the crash.
			name := owner + "/" + bot.Digest(task.Expert, task.Text)
			// A failure is journaled too, so a resumed brain is told what it was told before.
			return bot.Step(ctx, r.Turn, name, func() (experts.Report, error) { return s.work(ctx, name, o, task) })
		},
		OnChange: func(tasks []experts.Task) {
			// What was written ahead of a dispatch, or by an expert who then failed, is no answer.
			if !tasks[len(tasks)-1].Answers() {
				r.Reply().SetText("")
			}
			r.Reply().SetStatus(progress(tasks, r.Lang()))
		},
	}
}

// work runs one expert on one task. Only what should make the whole turn be
// tried again, such as a store that is down, is an error.
func (s *session) work(ctx context.Context, name string, o experts.Available, task experts.Task) (experts.Report, error) {
	r := s.request
	known, err := s.skills(ctx, task.Text, o.Skills)
	if err != nil {
		return experts.Report{}, err
	}
	o.Ready, o.Missing = s.Tools.Resolve(ctx, s.selection(o.Expert))
	a := r.Agent(name)
	a.ModelName, a.MaxSteps, a.System = o.Model, expertSteps, o.System()+"\n"+known.Prompt
	named := approval.Guard(r, o.ID, handlers.Pick(s.occasion, handlers.NamedByExpert, o.Ready))
	named = tools.Fit(named, task.Text, a.Window())
	a.Tools = slices.Concat(known.Tools(), named, handlers.Pick(s.occasion, handlers.OfferedToExpert, r.Tools()))
	a.MoreTools = func() []agent.Tool { return handlers.Pick(s.occasion, handlers.OfferedToExpert, r.ToolsNow()) }
	s.connect(&a, task)

	limited, cancel := context.WithTimeoutCause(ctx, o.Timeout, msgExpertTimedOut.Err(o.Timeout))
	defer cancel()
	asked := conversation.Circumstances(r) + s.windowNote() + "\n\n" + task.Text
	out, err := a.Run(limited, []agent.Message{{Role: agent.User, Text: asked}})
	if err != nil && limited.Err() != nil {
		err = context.Cause(limited)
	}
	if err != nil && !i18n.IsUserError(err) {
		return experts.Report{}, err
	}

	files, warnings := r.Share(ctx, name, out.Files())
	report := experts.Report{Text: out.Text + warnings, Files: files, Links: out.Links, Corrected: out.Heard > 0}
	if err != nil {
		report.Text, report.Failure = "", i18n.Explain(err, r.Lang())
	}
	for _, step := range out.Steps {
		report.Evidence = append(report.Evidence, s.evidenceOf(step, a.Tools))
		report.Waiting = report.Waiting || step.Result.Pending
	}
	return report, context.Cause(ctx)
}

// connect lets an expert hear the asker, and shows its words for as long as they are the answer.
func (s *session) connect(expert *agent.Agent, task experts.Task) {
	isAnswer := task.Final
	expert.OnText = func(text string) {
		if isAnswer {
			s.request.Reply().SetText(text)
		}
	}
	if s.additions == nil {
		return
	}
	expert.Incoming = func(ctx context.Context, heard int) ([]agent.Message, error) {
		added, err := s.additions.ForExpert(ctx, heard)
		isAnswer = task.Final && heard+len(added) == 0
		return added, err
	}
}

// selection is that of the turn's principal, unless nobody asked.
func (s *session) selection(e experts.Expert) tools.Selection {
	sel := selection(s.request, e)
	if s.occasion == handlers.Alerted {
		sel.Person = ""
		return sel
	}
	sel.AskToConnect = func(ctx context.Context, server string) (agent.Result, error) {
		return s.AskToConnect(ctx, s.request, server)
	}
	return sel
}

// windowNote tells an expert, who sees nothing of the thread, if time windows do not end now.
func (s *session) windowNote() string {
	end := windowEnd(s.request)
	if end.IsZero() {
		return ""
	}
	return "\n[The thread is about an alert, so time windows end at " + end.UTC().Format(clock) +
		` by default. If the task is about the present, pass "now" as their end.]`
}

// windowEnd is where a time window ends unless a call says otherwise: just after
// the alert that started the thread, or else now, which is the zero time.
func windowEnd(r *handlers.Request) time.Time {
	end := observe.AroundAlert(slackapi.Time(r.ThreadTS()))
	if r.Thread().Root().Bot && end.Before(r.Now()) {
		return end
	}
	return time.Time{}
}

// progress gives each task a line with its state.
func progress(tasks []experts.Task, lang i18n.Lang) string {
	lines := make([]string, len(tasks))
	for i, task := range tasks {
		lines[i] = stateOf(task).In(lang, task.Expert, text.Shorten(text.OneLine(task.Text), maxShownTask))
	}
	return strings.Join(lines, "\n")
}

func stateOf(task experts.Task) i18n.Phrase {
	switch {
	case task.Report == nil:
		return msgTaskWorking
	case task.Report.Failure != "":
		return msgTaskFailed
	case task.Report.Waiting:
		return msgTaskWaiting
	}
	return msgTaskDone
}
