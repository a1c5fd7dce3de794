package handlers

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/i18n"
)

// A Request is one turn as features see it. It is safe for concurrent use.
type Request struct {
	*bot.Turn
	router *Router
	cache  sync.Map // of Cached
}

func (rt *Router) request(t *bot.Turn) *Request { return &Request{Turn: t, router: rt} }

// A Task says why an agent is called, if not simply to answer what was said.
type Task struct {
	Occasion Occasion
	// Instruction is weft's own word to the agent. It holds for this turn alone.
	Instruction string
	// LeadAnswers means that the instruction decides what the reply is, so no expert, who has not seen it, may write that.
	LeadAnswers bool
}

// Answer has the thread's agent reply: the co-author, or else the brain.
func (r *Request) Answer(ctx context.Context, task Task) error {
	if err := r.router.answerer.Answer(ctx, r, task); err != nil {
		return err
	}
	r.Thread().NoteAnswer()
	return nil
}

// Agent returns an agent whose steps are journaled in the turn and whose cost is
// charged to it. The name must be unique within the turn, and the same on every attempt.
func (r *Request) Agent(name string) agent.Agent {
	model, _ := Cached(r, "model", func() (agent.Model, error) { return r.router.answerer.Model(r), nil })
	return agent.Agent{
		Name: name, Model: model, ContextTokens: r.ContextTokens(), Journal: r.Step, OnWait: r.waitNotice(),
		Background: r.Event().Background,
	}
}

// waitNotice returns one agent's OnWait, which has the reply say that the provider is at its limit.
func (r *Request) waitNotice() func(waiting bool) {
	var remove func()
	return func(waiting bool) {
		if waiting {
			remove = r.Reply().WaitInLine(msgWaitingForModel.In(r.Lang()))
		} else {
			remove()
		}
	}
}

// ContextTokens is the size of the model's window.
func (r *Request) ContextTokens() int { return r.router.answerer.ContextTokens }

// ThreadID names the request's thread in the whole workspace. It is empty if there is none.
func (r *Request) ThreadID() string {
	if r.ThreadTS() == "" {
		return ""
	}
	return r.Channel() + "/" + r.ThreadTS()
}

// Now is the time on the bot's clock.
func (r *Request) Now() time.Time { return r.Bot().Now() }

// Features returns all that weft is made of, in order.
func (r *Request) Features() []Feature { return slices.Clone(r.router.features) }

// Action returns what carries out approved requests of a kind.
func (r *Request) Action(kind string) Action { return r.router.actions[kind] }

// Tell makes the reply a line that only the principal sees.
func (r *Request) Tell(p i18n.Phrase, args ...any) error {
	r.Reply().Privately()
	r.Reply().SetText(p.In(r.Lang(), args...))
	return nil
}

// Share posts the files that tools made, once per key. One that cannot be posted
// costs a warning, to be added to the answer: the work behind it is done all the same.
func (r *Request) Share(ctx context.Context, key string, files []agent.File) (posted []string, warnings string) {
	for i, f := range files {
		err := r.Upload(ctx, key+"/file/"+strconv.Itoa(i), f.Name, f.Data)
		if err == nil {
			posted = append(posted, f.Name)
			continue
		}
		if !i18n.IsUserError(err) {
			r.Bot().Log.Warn("file not shared", "turn", r.ID(), "error", err)
			err = msgFileLost.Err(f.Name)
		}
		warnings += "\n\n:warning: " + i18n.Explain(err, r.Lang())
	}
	return posted, warnings
}

// Cached returns what load returned when it last succeeded under key in this
// request. Callers with the same key wait for each other. Unlike a journaled
// step, the value is not saved, and so may be of any type.
func Cached[T any](r *Request, key string, load func() (T, error)) (T, error) {
	type entry struct {
		sync.Mutex
		value  T
		loaded bool
	}
	found, _ := r.cache.LoadOrStore(key, &entry{})
	e := found.(*entry)
	e.Lock()
	defer e.Unlock()
	if e.loaded {
		return e.value, nil
	}
	value, err := load()
	e.value, e.loaded = value, err == nil
	return value, err
}
