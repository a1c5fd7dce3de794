// Package approval is the one way to ask for a person's yes.
//
// A request is stored and shown as a card, and the turn goes on (ask.go). A
// click moves it on by compare-and-swap (decide.go), and starts a new turn that
// runs exactly what was stored (run.go). No turn waits for a person.
//
// The package owns these records:
//
//	confirm/<id>   a request and what became of it, for a week
package approval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/bot/slackapi"
	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/store"
)

const (
	approveClick = "confirm.approve"
	denyClick    = "confirm.deny"

	runJob    = "confirm.run"    // carries out what was approved
	closeJob  = "confirm.close"  // tells the asker that nothing will be done
	notifyJob = "confirm.notify" // sends the approvers their cards
	redrawJob = "confirm.redraw" // updates those cards
)

const (
	// approvableFor is how long a request can be approved. Its record stays
	// longer, so that a late click is told what became of it.
	approvableFor = 24 * time.Hour
	keptFor       = 7 * 24 * time.Hour
)

// New returns the buttons and jobs of approvals, and their part of Home.
func New(b *bot.Bot) handlers.Feature {
	return handlers.Feature{
		Name: "approvals",
		Clicks: []handlers.Click{
			{Action: approveClick, Immediate: true, Run: approve},
			{Action: denyClick, Immediate: true, Run: deny},
		},
		Jobs: map[string]handlers.Func{
			runJob: carryOut, closeJob: closeRequest, notifyJob: notifyApprovers, redrawJob: redrawAll,
		},
		Context: brief,
		Home:    homeSection,
		Forget:  forget,
		Run:     func(ctx context.Context) error { return watchExpiry(ctx, b) },
	}
}

// A state is how far a request has come.
type state string

const (
	pending   state = "pending"
	denied    state = "denied"
	withdrawn state = "withdrawn" // by its asker, or with its thread
	expired   state = "expired"
	replaced  state = "replaced" // a Retry proposed something else in its place
	approved  state = "approved"
	running   state = "running"
	done      state = "done"
	failed    state = "failed"
	unknown   state = "unknown" // it was cut short, or weft died while it ran
)

// moves lists the states that each state can become. Running follows only
// approved, which only a click leads to: that is why nothing runs twice.
var moves = map[state][]state{
	pending:  {approved, denied, withdrawn, expired, replaced},
	replaced: {pending},
	approved: {running, failed, pending},
	running:  {done, failed, unknown},
	failed:   {approved},
}

// A request asks for a person's yes.
type request struct {
	ID   string `json:"id"`
	Kind string `json:"kind"` // names its handlers.Action
	// Summary is Markdown that says exactly what would happen.
	Summary string          `json:"summary"`
	Data    json.RawMessage `json:"data"`
	// Approvers are people and user groups. If there are none, the admins are.
	Approvers []string    `json:"approvers,omitempty"`
	Button    i18n.Phrase `json:"button,omitzero"` // if not Approve
	Expires   time.Time   `json:"expires"`

	Asker   string    `json:"asker"`
	Lang    i18n.Lang `json:"lang,omitempty"`
	AskedIn string    `json:"channel"`
	// ResultThread is the thread of AskedIn that gets the result. With none, the asker's DM does.
	ResultThread string `json:"thread,omitempty"`
	// Disclosed means that it was made in private, and goes to approvers who may be elsewhere.
	Disclosed bool `json:"disclosed,omitempty"`

	// Origin and Tool are the same for what a turn and its Retry propose. Turn is the last to propose it.
	Origin string `json:"origin,omitempty"`
	Tool   string `json:"tool,omitempty"`
	Turn   string `json:"turn,omitempty"`

	Cards []slackapi.Ref `json:"cards,omitempty"` // the messages with its buttons

	State  state  `json:"state"`
	By     string `json:"by,omitempty"`    // who decided
	Click  string `json:"click,omitempty"` // the turn in which they did
	Result string `json:"result,omitempty"`
	// Restored is when the store was last restored, as of the request or the click.
	// If that has changed since, this is a backup's copy, and may be out of date.
	Restored time.Time `json:"restored,omitzero"`
}

func (q *request) moveTo(next state) error {
	if !slices.Contains(moves[q.State], next) {
		return fmt.Errorf("request %s cannot go from %s to %s", q.ID, q.State, next)
	}
	q.State = next
	return nil
}

func (q *request) overdue(now time.Time) bool { return now.After(q.Expires) }

func key(id string) string { return "confirm/" + id }

func load(ctx context.Context, s store.Store, id string) (request, error) {
	q, _, err := store.Load[request](ctx, s, key(id))
	return q, err
}

func loadAll(ctx context.Context, s store.Store) ([]request, error) {
	return store.LoadAll[request](ctx, s, key(""))
}

// change updates a request by compare-and-swap, so edit may run several times.
func change(ctx context.Context, s store.Store, id string, edit func(*request) error) (request, error) {
	return store.Update(ctx, s, key(id), keptFor, func(q *request) error {
		if q.ID == "" {
			return msgExpiredAlready.Err()
		}
		return edit(q)
	})
}

// mayApprove reports whether a person may approve the request.
func (q *request) mayApprove(ctx context.Context, u slackapi.User, expand slackapi.Expander) (bool, error) {
	if len(q.Approvers) == 0 {
		return u.Admin, nil
	}
	ids, err := expand(ctx, q.Approvers)
	return slices.Contains(ids, u.ID), err
}

// An admission is Bot.Admit or Bot.AdmitNow.
type admission func(ctx context.Context, user, channel string) (slackapi.User, error)

// admitAsker returns a UserError if the asker may no longer use weft where the request would run.
func (q *request) admitAsker(ctx context.Context, admit admission) error {
	channel := q.AskedIn
	if q.ResultThread == "" {
		channel = ""
	}
	_, err := admit(ctx, q.Asker, channel)
	if i18n.IsUserError(err) {
		return msgAskerRefused.Err()
	}
	return err
}

// job returns a job about the request, which runs once per cause. It passes no
// gate, since a request must come to its end whatever has become of its asker.
func (q *request) job(action, cause string) bot.Event {
	return bot.Event{
		ID: action + "/" + q.ID + "/" + cause, Action: action, Value: q.ID,
		UserID: q.Asker, Lang: q.Lang, Ungated: true, Private: true,
	}
}

// enqueueForAsker starts a job whose reply goes where the request's result does.
func (q *request) enqueueForAsker(ctx context.Context, b *bot.Bot, action, cause string) (err error) {
	job := q.job(action, cause)
	job.Channel, job.ThreadTS, job.Private = q.AskedIn, q.ResultThread, false
	if q.ResultThread == "" {
		job.Channel, err = b.Slack.DMChannel(ctx, q.Asker)
	}
	if err != nil {
		return err
	}
	return b.Enqueue(ctx, job)
}

// forget erases the thread's requests. The cards of those that still wait would otherwise keep dead buttons.
func forget(ctx context.Context, r *handlers.Request) error {
	all, err := loadAll(ctx, r.Bot().Store)
	for _, q := range all {
		if q.AskedIn != r.Channel() || q.ResultThread != r.ThreadTS() {
			continue
		}
		r.AtEnd(store.Delete(key(q.ID)))
		if q.State == pending {
			err = errors.Join(err, withdraw(ctx, r, q.ID))
		}
	}
	return err
}

func withdraw(ctx context.Context, r *handlers.Request, id string) error {
	q, err := change(ctx, r.Bot().Store, id, func(q *request) error {
		if q.State != pending {
			return nil // a click came first
		}
		q.By = r.User().ID
		return q.moveTo(withdrawn)
	})
	if err != nil {
		return err
	}
	return redraw(ctx, r, id, q.Cards)
}
