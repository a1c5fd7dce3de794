package experts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/text"
)

// DispatchTool is the name of the tool that hands a task to an expert.
const DispatchTool = "dispatchExpertTask"

const maxTasks = 12 // in one run of the brain

// What the dispatcher says to the model.
const (
	requestMark = "[Original request]"
	accepted    = "Accepted. The result will come in a later message."
)

// A Task is one piece of work for one expert.
type Task struct {
	Expert string
	Text   string
	// Final means that the expert's answer is the reply.
	Final bool
	// Report is nil until the task ends.
	Report *Report
}

// A Report is how a task ended.
type Report struct {
	Text     string      `json:"text,omitempty"`
	Failure  string      `json:"failure,omitempty"` // why there is no Text, for people and the model
	Files    []string    `json:"files,omitempty"`   // the names of those that went to the thread
	Evidence []Evidence  `json:"evidence,omitempty"`
	Links    agent.Links `json:"links,omitempty"` // short names for those that Text may have
	// Waiting means that the expert has asked a person to approve a call.
	Waiting bool `json:"waiting,omitempty"`
	// Corrected means that the asker has added to the request, perhaps what is not this expert's job.
	Corrected bool `json:"corrected,omitempty"`
}

// Answers reports whether the task has ended with the answer to the whole request.
func (t Task) Answers() bool {
	return t.Final && t.Report != nil && t.Report.Failure == "" && !t.Report.Corrected
}

// Evidence is one call that an expert made.
type Evidence struct {
	Tool   string `json:"tool"`
	Args   string `json:"args"`
	Detail string `json:"detail,omitempty"` // queries, time windows and sources
	Held   bool   `json:"held,omitempty"`   // for approval, and so not run
}

// A Dispatcher takes the tasks that one run of an agent dispatches, and enforces what
// a weak model could get wrong. It keeps no record of its own: a run that is
// replayed makes the same calls, and so rebuilds the same tasks.
type Dispatcher struct {
	Experts []Available
	// Request returns what was asked, as it stands now. It is repeated to the agent with every batch of results.
	Request func() string
	// Work does a task. An expert's failure is a report; an error ends the run.
	Work func(context.Context, Available, Task) (Report, error)
	// OnChange, if set, gets all tasks when some start and when one ends, one call at a time.
	OnChange func([]Task)
	// Direct lets a sole task marked final end the run with the expert's answer.
	Direct bool

	mu      sync.Mutex
	tasks   []Task
	started int // how many of the tasks
	calls   int // of any tool, in this batch
}

type dispatchInput struct {
	Expert string `json:"targetExpertId" jsonschema:"an id from the list of experts"`
	Task   string `json:"task" jsonschema:"everything that the expert needs; it sees nothing else"`
	Final  bool   `json:"final,omitempty" jsonschema:"true if this is the request's only task, so that the expert's answer is the reply; it is ignored beside or after any other task"`
}

// AddTo gives an agent the list of experts and the dispatch tool. Tasks start when its batch of calls
// has been answered, and the agent is next called when all of them have ended,
// so it spends no reply on waiting and cannot answer early.
func (d *Dispatcher) AddTo(a *agent.Agent) {
	a.System += listing(d.Experts)
	if len(d.ids()) == 0 {
		return
	}
	tool := agent.NewTool(DispatchTool, agent.Reads, "Hands a task to an expert. Calls in one reply run in parallel.",
		func(context.Context, dispatchInput) (agent.Result, error) { return agent.Result{Text: accepted}, nil })
	a.Tools = append(slices.Clip(a.Tools), tool)
	a.Admit = func(ctx context.Context, call agent.Call) (err error) {
		d.calls++
		if call.Name == DispatchTool {
			_, err = agent.Typed(d.admit)(ctx, call.Args)
		}
		return err
	}
	window := a.Window()
	a.AfterTools = func(ctx context.Context) ([]agent.Message, bool, error) { return d.work(ctx, window) }
}

// ids returns those of the experts that can be dispatched to.
func (d *Dispatcher) ids() (ids []string) {
	for _, e := range d.Experts {
		if e.Closed == nil {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// Tasks returns the tasks so far. It must not be called during the run.
func (d *Dispatcher) Tasks() []Task { return d.tasks }

func (d *Dispatcher) admit(_ context.Context, in dispatchInput) (Task, error) {
	id := strings.ToLower(strings.TrimSpace(in.Expert))
	task := Task{Expert: id, Text: strings.TrimSpace(in.Task), Final: in.Final}
	switch {
	case !slices.Contains(d.ids(), task.Expert):
		return task, fmt.Errorf("refused: there is no expert %q that you can use here; choose from: %s",
			in.Expert, strings.Join(d.ids(), ", "))
	case task.Text == "":
		return task, errors.New("refused: the task is empty")
	case len(d.tasks) == maxTasks:
		return task, fmt.Errorf("refused: a request may take %d tasks; "+
			"answer with what you have and say what is left", maxTasks)
	}
	for _, earlier := range d.tasks {
		switch {
		case earlier.Expert != task.Expert:
		case gist(earlier.Text) == gist(task.Text):
			return task, fmt.Errorf("refused: %s has already been given this task; "+
				"use its result, or tell it something new", id)
		case earlier.Report == nil:
			return task, fmt.Errorf("refused: %s is busy with another task; "+
				"dispatch this one after that result, if it is still needed", id)
		}
	}
	d.tasks = append(d.tasks, task)
	return task, nil
}

// gist drops what does not make a task another one: case, spacing and its closing mark.
func gist(task string) string {
	return strings.TrimRightFunc(strings.ToLower(strings.Join(strings.Fields(task), "")), func(r rune) bool {
		return unicode.Is(unicode.Sentence_Terminal, r)
	})
}

// work runs the batch's tasks in parallel and returns their results as one message.
func (d *Dispatcher) work(ctx context.Context, window int) (_ []agent.Message, stop bool, _ error) {
	batch := d.tasks[d.started:]
	sole := d.Direct && len(d.tasks) == 1 && d.calls == 1
	d.started, d.calls = len(d.tasks), 0
	if len(batch) == 0 {
		return nil, false, nil
	}
	for i := range batch {
		batch[i].Final = batch[i].Final && sole
	}
	d.update(func() {})

	g, ctx := errgroup.WithContext(ctx)
	for i, task := range slices.Clone(batch) {
		g.Go(func() error {
			at := slices.IndexFunc(d.Experts, func(e Available) bool { return e.ID == task.Expert })
			report, err := d.Work(ctx, d.Experts[at], task)
			if err == nil {
				d.update(func() { batch[i].Report = &report })
			}
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return nil, false, err
	}
	if batch[0].Answers() {
		return nil, true, nil
	}
	batch[0].Final = false

	results := agent.Message{Role: agent.User, Links: agent.Links{}}
	for _, task := range batch {
		results.Text += task.result(window / 2 / len(batch))
		maps.Copy(results.Links, task.Report.Links)
	}
	results.Text += requestMark + "\n" + d.Request()
	return []agent.Message{results}, false, nil
}

func (d *Dispatcher) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
	if d.OnChange != nil {
		d.OnChange(slices.Clone(d.tasks))
	}
}

// result is an ended task as the model reads it. All but weft's own words are
// quoted, since an expert repeats what it has read in logs and documents.
func (t Task) result(tokens int) string {
	state, answer := "done", t.Report.Links.Shorten(t.Report.Text)
	if t.Report.Failure != "" {
		state, answer = "failed", t.Report.Failure
	}
	lines := []string{
		fmt.Sprintf("[Expert %s: %s]", t.Expert, state),
		"Task: " + agent.Clip(text.OneLine(t.Text), tokens/4),
		text.Quote(agent.Clip(answer, tokens*3/4)),
	}
	if len(t.Report.Files) > 0 {
		lines = append(lines, "Files posted to the thread: "+text.OneLine(strings.Join(t.Report.Files, ", ")))
	}
	if t.Report.Corrected {
		lines = append(lines, "The expert heard the asker add to the request, so it may have answered that in place of the task.")
	}
	if t.Report.Waiting {
		lines = append(lines, "A call is waiting for a person's approval in the thread, and has not run.")
	}
	return strings.Join(lines, "\n") + "\n\n"
}
