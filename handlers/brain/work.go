package brain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/experts"
	"github.com/weft/weft/internal/tools"
	"github.com/weft/weft/internal/words"
)

const (
	expertSteps  = 24
	maxShownTask = 120 // characters
	clock        = "2006-01-02 15:04 UTC"
)

// desk returns a desk whose tasks are steps of the turn, journaled under the dispatching agent's name.
func (s *session) desk(ctx context.Context, owner, request string) *experts.Desk {
	t := s.turn
	return &experts.Desk{
		Offers: s.offers(ctx, t), Request: request,
		Work: func(ctx context.Context, o experts.Offer, task experts.Task) (experts.Report, error) {
			// Named by its content, a task finds its own steps even if another expert has gone since the crash.
			name := owner + "/" + bot.Digest(task.Expert, task.Text)
			// A failure is journaled too, so a resumed brain is told what it was told before.
			return bot.Do(ctx, t, name, func() (experts.Report, error) { return s.work(ctx, name, o, task) })
		},
		OnChange: func(tasks []experts.Task) {
			// What was written ahead of a dispatch, or by an expert who then failed, is no answer.
			if last := tasks[len(tasks)-1]; !last.Final || last.Report == nil || last.Report.Failure != "" {
				t.Reply.SetText("")
			}
			t.Reply.SetStatus(progress(tasks, t.Lang))
		},
	}
}

// work runs one expert on one task. Only what should make the whole turn be
// tried again, such as a store that is down, is an error.
func (s *session) work(ctx context.Context, name string, o experts.Offer, task experts.Task) (experts.Report, error) {
	t := s.turn
	known, err := s.skills(ctx, task.Text, o.Skills)
	if err != nil {
		return experts.Report{}, err
	}
	a := s.mux.Agent(t, name)
	a.ModelName, a.MaxSteps, a.System = o.Model, expertSteps, o.System()+"\n"+known.Prompt
	a.Tools = slices.Concat(known.Tools(), s.guard(o.ID, o.Ready), fileTools(s.mux.ToolsFor(s.turn)))
	a.Admit = proposeOnce(o.Ready)
	if task.Final {
		a.OnText = t.Reply.SetText
	}

	limited, cancel := context.WithTimeoutCause(ctx, o.Timeout, words.ExpertTimedOut.Err(o.Timeout))
	defer cancel()
	out, err := a.Run(limited, []agent.Message{{Role: agent.User, Text: s.circumstances() + "\n\n" + task.Text}})
	if err != nil && limited.Err() != nil {
		err = context.Cause(limited)
	}
	if _, explained := errors.AsType[*words.Error](err); err != nil && !explained {
		return experts.Report{}, err
	}

	files, warnings := s.share(ctx, name, out.Steps)
	report := experts.Report{Text: out.Text + warnings, Files: files}
	if err != nil {
		report.Text, report.Failure = "", words.Explain(err, t.Lang)
	}
	for _, step := range out.Steps {
		report.Evidence = append(report.Evidence, s.evidenceOf(step))
		report.Waiting = report.Waiting || step.Result.Text == handlers.AskedNote
	}
	return report, context.Cause(ctx)
}

// proposeOnce refuses the repeat of a call that needs approval: with two cards, it could run twice.
func proposeOnce(all []agent.Tool) func(context.Context, agent.Call) error {
	seen := map[string]bool{}
	return func(_ context.Context, call agent.Call) error {
		if !slices.ContainsFunc(all, func(tool agent.Tool) bool { return tool.Name == call.Name && tool.Propose != nil }) {
			return nil
		}
		var args any // decoded, so that spacing and order do not count
		if err := json.Unmarshal(call.Args, &args); err != nil {
			return err
		}
		key := fmt.Sprint(call.Name, args)
		if seen[key] {
			return errors.New("refused: you have already made this call")
		}
		seen[key] = true
		return nil
	}
}

// circumstances tells an expert, who sees nothing of the thread, what time it is there.
func (s *session) circumstances() string {
	text := "[It is " + s.mux.Now().UTC().Format(clock) + "."
	if zone := s.turn.User.Zone; zone != "" && zone != "UTC" {
		text += " The asker's time zone is " + zone + "."
	}
	if end := s.windowEnd(s.turn); !end.IsZero() {
		text += " The thread is about an alert, so time windows end at " + end.UTC().Format(clock) +
			` by default. If the task is about the present, pass "now" as their end.`
	}
	if language := s.mux.Bot.Settings.Language; language != "" {
		text += " Reply in " + language + "."
	}
	return text + "]"
}

// windowEnd is where a time window ends unless a call says otherwise: just after
// the alert that started the thread, or else now, which is the zero time.
func (b *Brain) windowEnd(t *bot.Turn) time.Time {
	if past := t.Thread.Messages; len(past) > 0 && past[0].Bot && past[0].TS == t.ThreadTS {
		if end := tools.AroundAlert(bot.Time(t.ThreadTS)); end.Before(b.mux.Now()) {
			return end
		}
	}
	return time.Time{}
}

// share posts the files that tools made. One that cannot be posted costs a
// warning, to be added to the answer, and not the answer itself.
func (s *session) share(ctx context.Context, name string, steps []agent.Step) (posted []string, warnings string) {
	for i, step := range steps {
		for j, f := range step.Result.Files {
			if err := s.turn.Upload(ctx, fmt.Sprintf("%s/%d/%d", name, i, j), f.Name, f.Data); err != nil {
				if _, explained := errors.AsType[*words.Error](err); !explained {
					s.mux.Log.Warn("file not shared", "turn", s.turn.ID, "error", err)
					err = words.ExpertFileLost.Err(f.Name)
				}
				warnings += "\n\n:warning: " + words.Explain(err, s.turn.Lang)
				continue
			}
			posted = append(posted, f.Name)
		}
	}
	return posted, warnings
}

// progress gives each task a line with its state.
func progress(tasks []experts.Task, lang words.Lang) string {
	lines := make([]string, len(tasks))
	for i, task := range tasks {
		lines[i] = stateOf(task).In(lang, task.Expert, bot.Shorten(strings.Join(strings.Fields(task.Text), " "), maxShownTask))
	}
	return strings.Join(lines, "\n")
}

func stateOf(task experts.Task) words.Phrase {
	switch {
	case task.Report == nil:
		return words.TaskWorking
	case task.Report.Failure != "":
		return words.TaskFailed
	case task.Report.Waiting:
		return words.TaskWaiting
	}
	return words.TaskDone
}
