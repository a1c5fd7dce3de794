package schedule

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackfmt"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/store"
)

const (
	runJob      = "schedule.run"
	maxFailures = 3 // in a row
)

// What a run is told besides its prompt.
const (
	runNote = "[This is a run of a schedule that this person set up earlier. Do the task now; " +
		"your answer is posted in the channel. Nobody is here to answer questions.]"
	// nothing is a watch's answer when all is well.
	nothing   = "NOTHING_TO_REPORT"
	watchNote = "[It is a watch: if you checked and found nothing that they asked to hear of, " +
		"answer with exactly " + nothing + ". If you could not check, say so.]"
)

// obstacle returns a UserError that says what keeps a schedule from running, or
// another error if Slack cannot say.
func (sc *scheduler) obstacle(ctx context.Context, s Schedule) error {
	c, err := sc.bot.Slack.Channel(ctx, s.Channel)
	if err == nil && (c.Gone || !c.Member) {
		return msgScheduleChannelGone.Err()
	}
	u, err := sc.bot.Admit(ctx, s.Creator, s.Channel)
	switch {
	case u.Gone:
		return msgScheduleCreatorGone.Err()
	case i18n.IsUserError(err):
		return msgScheduleCreatorBarred.Err(err)
	case err != nil:
		return err
	}
	if !c.Private || (bot.Event{Channel: s.Channel}).Direct() {
		return nil
	}
	if in, err := sc.bot.Slack.ChannelMembers(ctx, s.Channel); err == nil && !slices.Contains(in, s.Creator) {
		return msgScheduleCreatorLeft.Err()
	}
	return nil
}

// pauseFor pauses a schedule that cannot run, and tells its creator, or else its channel.
func (sc *scheduler) pauseFor(ctx context.Context, r *handlers.Request, s Schedule, obstacle error) error {
	s, err := sc.schedules.change(ctx, s.ID, func(s *Schedule) error {
		s.pause(i18n.Explain(obstacle, s.Lang))
		return nil
	})
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	notice := slackfmt.Content{Text: s.pauseNotice(r.Now()), Blocks: []slack.Block{slackfmt.Excerpt(s.Prompt)}}
	if r.User().Gone {
		r.Reply().Set(notice)
		return nil
	}
	_, err = r.DM(ctx, "paused", s.Creator, notice)
	return err
}

// pauseNotice says why the schedule has paused itself, and which command gets it going.
func (s Schedule) pauseNotice(now time.Time) string {
	verb := "resume"
	if s.isOver(now) {
		verb = "run"
	}
	return ":warning: " + msgSchedulePausedItself.In(s.Lang, s.ID, s.Paused, verb)
}

// run is one run's turn. Its reply starts a thread, in which people can follow up.
func (sc *scheduler) run(ctx context.Context, r *handlers.Request) error {
	// A resumed turn carries on even though the first attempt has removed a one-off.
	load := func() (Schedule, error) { return sc.schedules.get(ctx, r.Event().Value) }
	s, err := bot.Step(ctx, r.Turn, "schedule", load)
	if err != nil {
		return store.IgnoreNotFound(err)
	}
	if obstacle := sc.obstacle(ctx, s); i18n.IsUserError(obstacle) {
		return sc.pauseFor(ctx, r, s, obstacle)
	} else if obstacle != nil {
		return obstacle
	}

	task := handlers.Task{Occasion: handlers.Scheduled, Instruction: runNote, LeadAnswers: s.Watch}
	if s.Watch {
		task.Instruction += "\n" + watchNote
	}
	r.AddRequest(s.Prompt)
	failure := r.Answer(ctx, task)

	if failure != nil && !i18n.IsUserError(failure) {
		if !r.Resumed() || ctx.Err() != nil {
			return failure // another attempt may mend it
		}
		sc.bot.Log.Error("schedule failed", "schedule", s.ID, "turn", r.ID(), "error", failure)
		failure = bot.MsgUnexpected.Err(r.ID())
	}
	record := func() (bool, error) { return sc.record(ctx, s.ID, failure) }
	paused, err := bot.Step(ctx, r.Turn, "schedule/outcome", record)
	if err != nil {
		return err
	}

	answer := r.Reply().Text()
	switch {
	case paused:
		s.pause(i18n.Explain(failure, s.Lang))
		answer = s.pauseNotice(r.Now())
	case failure != nil:
		answer = ":warning: " + msgScheduleFailed.In(s.Lang, failure)
	case s.Watch && quiet(answer):
		r.Reply().Set(slackfmt.Content{})
		return nil
	}
	r.Reply().SetText(answer + "\n\n" + msgScheduleFooter.In(s.Lang, s.ID, r.User().Name))
	return nil
}

// quiet reports whether a watch found nothing. Models dress the mark up, but
// any words beside it may be a finding.
func quiet(answer string) bool {
	return strings.EqualFold(strings.Trim(answer, " \n.。*_`\""), nothing)
}

// record notes how a run went, and reports whether that paused the schedule.
func (sc *scheduler) record(ctx context.Context, id string, failure error) (paused bool, err error) {
	_, err = sc.schedules.change(ctx, id, func(s *Schedule) error {
		last := s.Due.IsZero() && s.isOver(sc.bot.Now())
		paused = failure != nil && (last || s.Failures+1 >= maxFailures)
		switch {
		case paused:
			s.pause(i18n.Explain(failure, s.Lang))
		case failure != nil:
			s.Failures++
		case last:
			*s = Schedule{}
		default:
			s.Failures = 0
		}
		return nil
	})
	return paused, store.IgnoreNotFound(err)
}
