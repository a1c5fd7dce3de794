// Package alerts investigates the alerts that chosen bots post in a channel, so
// that the findings are waiting in each alert's thread.
//
// What code can find is posted first, and the model then explains it. A repeat,
// or an alert in a storm, gets a link to the thread that has the findings.
//
// This cannot loop: only a message that starts a thread is an alert, weft answers
// inside the thread, and past its hourly limits it falls silent.
//
// The package owns these records:
//
//	watch/<channel>    the bots that are watched, until `unwatch alerts`
//	alerts/<channel>   digests and figures of the alerts that were answered, for a week
package alerts

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/tools/observe"
	"github.com/weft/weft/store"
)

var (
	//go:embed triage.md
	triagePrompt string
	//go:embed findings.md
	findingsPrompt string
)

// Settings bound what alerts can cost.
type Settings struct {
	PerHour uint `env:"ALERTS_PER_HOUR" envDefault:"10" help:"How many alerts are investigated in one channel in an hour. Critical ones are never skipped."`
}

// Investigate finds causes with no model. The report is nil where that cannot be done.
type Investigate func(context.Context, *handlers.Request, observe.Question) (*observe.Report, error)

type alerts struct {
	Settings
	bot         *bot.Bot
	investigate Investigate
}

// New returns alert triage.
func New(b *bot.Bot, s Settings, investigate Investigate) handlers.Feature {
	a := alerts{s, b, investigate}
	return handlers.Feature{
		Name:     "alerts",
		Commands: a.commands(),
		Events:   map[bot.Kind]handlers.Func{bot.KindAlert: a.triage},
	}
}

func (a alerts) triage(ctx context.Context, r *handlers.Request) error {
	sources, err := a.watched(ctx, r.Channel())
	if err != nil || !slices.ContainsFunc(sources, func(s source) bool { return s.sent(r.Event()) }) {
		return err
	}
	alert := r.Said()[0].Text
	if resolved.MatchString(alert) {
		return a.update(ctx, r, func(h *history) error {
			h.resolve(titleWords(alert))
			return nil
		})
	}
	found, err := bot.Step(ctx, r.Turn, "findings", func() (findings, error) { return a.find(ctx, r, alert) })
	if err != nil {
		return err
	}
	seen, err := a.admit(ctx, r, alert, found.Cause)
	switch {
	case errors.Is(err, errSkip):
		return nil
	case err != nil:
		return err
	case seen.linked():
		r.Reply().SetText(a.pointer(r, seen))
		return nil
	case seen.OverCap && !seen.Critical:
		r.Reply().SetText(msgAlertsCapped.In(r.Lang(), a.PerHour))
		return nil
	}
	return a.answer(ctx, r, seen, found)
}

// findings are what an investigation found, as the turn's journal keeps it.
type findings struct {
	Markdown string       `json:"markdown,omitempty"` // for people
	Text     string       `json:"text,omitempty"`     // for the model
	Cause    string       `json:"cause,omitempty"`
	Chart    []agent.File `json:"chart,omitempty"`
	Failed   bool         `json:"failed,omitempty"` // the text only says why there are none
}

func (a alerts) find(ctx context.Context, r *handlers.Request, alert string) (findings, error) {
	report, err := a.investigate(ctx, r, observe.Question{Alert: alert})
	if i18n.IsUserError(err) && ctx.Err() == nil {
		return findings{Markdown: ":warning: " + i18n.Explain(err, r.Lang()), Text: err.Error(), Failed: true}, nil
	}
	if report == nil {
		return findings{}, err
	}
	chart, err := report.Timeline()
	return findings{Markdown: report.Markdown(), Text: report.ForModel(nil), Cause: report.Cause(), Chart: chart}, err
}

// post gives the findings a message of their own, which stays whatever becomes of the model's.
func (a alerts) post(ctx context.Context, r *handlers.Request, seen seenAlert, found findings) error {
	message := strings.TrimSpace(a.pointer(r, seen) + "\n\n" + found.Markdown)
	if message == "" || seen.Posted {
		return nil
	}
	if _, err := r.Post(ctx, "findings", slackfmt.Content{Text: message}); err != nil {
		return err
	}
	r.Share(ctx, "timeline", found.Chart) // if that fails, the words say all that the chart does
	if found.Failed {
		return nil // a Retry may yet have findings to post
	}
	return a.update(ctx, r, func(h *history) error {
		if i := h.index(seen.TS); i >= 0 {
			(*h)[i].Posted = true
		}
		return nil
	})
}

func (a alerts) answer(ctx context.Context, r *handlers.Request, seen seenAlert, found findings) error {
	if err := a.post(ctx, r, seen, found); err != nil {
		return err
	}
	if seen.OverCap {
		r.Reply().SetText(msgAlertsCriticalCapped.In(r.Lang()))
		return nil
	}
	instruction := strings.TrimSpace(triagePrompt)
	if found.Text != "" {
		instruction = strings.TrimSpace(findingsPrompt) + "\n" + text.Quote(found.Text) + "\n\n" + instruction
	}
	return r.Answer(ctx, handlers.Task{Occasion: handlers.Alerted, Instruction: instruction})
}

// pointer says how an alert stands to an earlier one, with a link to that one's thread.
func (a alerts) pointer(r *handlers.Request, seen seenAlert) string {
	phrase, ok := map[relation]i18n.Phrase{
		returned: msgAlertReturned, escalated: msgAlertEscalated, repeated: msgAlertRepeated, inStorm: msgAlertInStorm,
	}[seen.Relation]
	if !ok {
		return ""
	}
	return phrase.In(r.Lang(), a.bot.Slack.Link(slackapi.Ref{Channel: r.Channel(), TS: seen.Earlier}, ""))
}

var errSkip = errors.New("past the limit")

// admit records the turn's alert, unless it is to get no answer.
func (a alerts) admit(ctx context.Context, r *handlers.Request, alert, cause string) (this seenAlert, _ error) {
	arrived := seenAlert{
		TS: r.Event().TS, Fingerprint: fingerprint(alert), At: r.Now(),
		Title: titleWords(alert), Figures: measurements(alert), Critical: critical.MatchString(alert),
	}
	if cause != "" {
		arrived.Cause = bot.Digest(cause)
	}
	err := a.update(ctx, r, func(h *history) error {
		if i := h.index(arrived.TS); i >= 0 {
			this = (*h)[i]
			return nil // this very turn, resumed or retried
		}
		var answer bool
		if this, answer = h.admit(arrived, int(a.PerHour)); !answer {
			return errSkip
		}
		*h = append(*h, this)
		return nil
	})
	return this, err
}

func (a alerts) update(ctx context.Context, r *handlers.Request, change func(*history) error) error {
	_, err := store.Update(ctx, a.bot.Store, "alerts/"+r.Channel(), memory, func(h *history) error {
		*h = h.pruned(r.Now())
		return change(h)
	})
	return err
}
