package bot

import (
	"context"
	"slices"
	"strings"

	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/store"
)

// The actions of the bot's own buttons.
const (
	stopAction = "weft.stop"
	// RetryAction is the action of the button on the reply of a turn that failed.
	RetryAction = "weft.retry"
)

// StopWords are the messages that stop the running turn of their thread.
var StopWords = []string{"stop", "停止", "停"}

// A stopped is the cause of a turn's end when somebody stops it.
type stopped struct {
	event string
	by    slackapi.User
}

func (*stopped) Error() string { return "stopped" }

func (b *Bot) isStop(e Event) bool {
	if e.Kind == KindClick {
		return e.Action == stopAction
	}
	return e.Kind == KindMessage && e.BotID == "" && slices.Contains(StopWords, strings.ToLower(strings.Trim(b.Bare(e.Text), "/.!。！ ")))
}

// isStoppedBy reports whether an event asks this turn to stop.
func (t *Turn) isStoppedBy(e Event) bool {
	return t.bot.isStop(e) && (e.Value == t.id || e.Value == anyTurn || t.isSaidTo(e))
}

// isSaidTo is false for a bystander's message without a mention, which is meant for somebody else.
func (t *Turn) isSaidTo(e Event) bool {
	return e.Kind == KindMessage && (e.Mention || e.UserID == t.user.ID)
}

// lookForStop stops the turn if the inbox, past its first from items, says to.
// If it cannot tell, the next renewal has it look again.
func (b *Bot) lookForStop(t *Turn, from int) {
	items, err := b.Store.Inbox(t.running, t.claim.Thread)
	if err != nil || len(items) < from {
		return
	}
	lastStop := read(t.Thread(), func(r *threadRecord) string { return r.StoppedBy })
	for _, e := range decodeEvents(items[from:]) {
		// A stop stays in the inbox after its work is done, behind requests that others made before it.
		spent := e.ID == lastStop && e.UserID != t.user.ID
		if spent || !t.isStoppedBy(e) {
			continue
		}
		u, err := b.admit(t.running, e)
		switch {
		case i18n.IsUserError(err):
		case err != nil:
			return
		case t.canBeStoppedBy(u):
			t.stop(&stopped{e.ID, u})
			return
		default:
			refusal := textPage(msgNotYoursToStop.In(t.lang))
			_ = b.Slack.Ephemeral(t.running, slackapi.Place{Channel: e.Channel, Thread: e.ThreadTS}, u.ID, refusal)
		}
	}
	t.claim.checked(len(items))
}

// Protect is for work that must not be cut short. Until release is called, a
// shutdown waits past its grace, and only those whom mayStop accepts can stop the turn.
func (t *Turn) Protect(mayStop func(context.Context, slackapi.User) bool) (release func()) {
	t.claim.handover.RLock()
	t.setMayStop(mayStop)
	return func() {
		t.setMayStop(nil)
		t.claim.handover.RUnlock()
	}
}

func (t *Turn) setMayStop(mayStop func(context.Context, slackapi.User) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.mayStop = mayStop
}

func (t *Turn) canBeStoppedBy(u slackapi.User) bool {
	t.mu.Lock()
	mayStop := t.mayStop
	t.mu.Unlock()
	return mayStop == nil || mayStop(t.running, u)
}

// afterStop answers a stop that has reached the head of the inbox, by when its work is done.
func (t *Turn) afterStop() {
	if t.thread.StoppedBy != t.event.ID {
		t.reply.Privately()
		t.reply.SetText(MsgNothingToStop.In(t.lang))
	}
}

// IfStopped is AtEnd for writes that are made only if somebody stops this attempt at the turn.
func (t *Turn) IfStopped(writes ...store.Write) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ifStopped = append(t.ifStopped, writes...)
}

// OnEnd calls f once the handler has returned or been stopped. It is not for immediate clicks.
func (t *Turn) OnEnd(f func()) { context.AfterFunc(t.running, f) }
