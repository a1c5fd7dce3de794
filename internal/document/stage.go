package document

import (
	"fmt"
	"time"

	"github.com/weft/weft/internal/i18n"
)

// Settings are the operator's choices about documents.
type Settings struct {
	MaxRounds     int  `env:"DOC_MAX_ROUNDS" envDefault:"10" help:"Replies that a document is paced for: 30% context, up to 80% refinement, then the reader test. It never locks a document."`
	AIGuidance    bool `env:"FEATURE_AI_GUIDANCE" envDefault:"true" help:"The model guides drafting threads. Off, people write by hand and no model is called for a document."`
	ShowReasoning bool `env:"FEATURE_SHOW_REASONING" envDefault:"false" help:"Show the model's reasoning under its replies in drafting threads."`
	LivePreview   bool `env:"FEATURE_LIVE_PREVIEW" envDefault:"true" help:"Keep a read-only canvas of each document, or a preview in the thread where there are no canvases."`
	Export        bool `env:"FEATURE_EXPORT" envDefault:"true" help:"Let people export documents as files."`
}

// Validate reports a setting that cannot work.
func (s Settings) Validate() error {
	if s.MaxRounds < 1 {
		return fmt.Errorf("DOC_MAX_ROUNDS is %d: set it to 1 or more", s.MaxRounds)
	}
	return nil
}

// A Stage is a phase of the work. Only code and people move it, never a model.
type Stage int

// The stages, in order.
const (
	Context Stage = iota
	Refinement
	Testing
	Done
)

// Phrase returns the stage's name.
func (s Stage) Phrase() i18n.Phrase {
	return [...]i18n.Phrase{msgContext, msgRefinement, msgTesting, msgDone}[s]
}

// due returns the stage in which the budget puts a round.
func (d *Document) due(round int) Stage {
	switch {
	case round*10 <= d.MaxRounds*3:
		return Context
	case round*10 <= d.MaxRounds*8:
		return Refinement
	}
	return Testing
}

// Missing says what is left of the present stage's work.
func (d *Document) Missing(lang i18n.Lang) (missing []string) {
	add := func(lacking bool, p i18n.Phrase, args ...any) {
		if lacking {
			missing = append(missing, p.In(lang, args...))
		}
	}
	switch d.Stage {
	case Context:
		add(d.Brief.Kind == "", msgLacksKind)
		add(d.Brief.Readers == "", msgLacksReaders)
		add(d.Brief.Purpose == "", msgLacksPurpose)
		add(d.Brief.Constraints == "", msgLacksConstraints)
	case Refinement:
		open := d.Where((*Section).NeedsWork)
		add(len(open) > 0, msgLacksSections, d.Labels(open))
	case Testing, Done:
		unsigned := d.Where(func(s *Section) bool { return s.State() != Agreed })
		add(d.Stage == Testing && d.Tested < d.Rev, msgLacksTest)
		add(len(unsigned) > 0, msgLacksSignOff, d.Labels(unsigned))
	}
	for _, dispute := range d.Disputes {
		add(true, msgLacksDecision, dispute.Topic)
	}
	return missing
}

// A Pace is what the end of a round did to the stage.
type Pace int

// The paces.
const (
	Stayed  Pace = iota
	Moved        // to the next stage
	Overdue      // the next stage is due but this one's work is not done; reported once
)

// Ending reports whether the next stage is due once the present round is over.
func (d *Document) Ending() bool { return !d.Held && d.due(d.Round+2) > d.Stage }

// EndRound counts one reply, and moves on if the next stage is due and this
// one's work is done.
func (d *Document) EndRound() Pace {
	ending, next := d.Ending(), d.Stage+1
	d.Round++
	switch {
	case !ending:
		return Stayed
	case len(d.Missing(i18n.English)) == 0:
		d.enter(next)
		return Moved
	case d.Offered < next:
		d.Offered = next
		return Overdue
	}
	return Stayed
}

// Move goes to a stage because a person asked, whatever is missing. After going
// back, the document stays there until someone moves it forward.
func (d *Document) Move(to Stage) {
	to = min(max(to, Context), Done)
	if to != d.Stage {
		d.Held = to < d.Stage
		d.enter(to)
	}
}

// reopen takes a finished document back to refinement, and reports whether it was finished.
func (d *Document) reopen() bool {
	finished := d.Stage == Done
	if finished {
		d.Move(Refinement)
	}
	return finished
}

func (d *Document) enter(stage Stage) {
	if stage != d.Stage {
		d.Stage, d.Entered = stage, time.Now()
	}
}

// A Finding is what the reader test holds against one section.
type Finding struct {
	Section int    `json:"section"`
	Problem string `json:"problem"`
}

// RecordTest stores the result of testing the document as of revision rev, and
// sends it back to refinement if there are findings. A finished document stays
// finished: the team may have ended the work while the test ran.
func (d *Document) RecordTest(rev int, findings []Finding) {
	d.Tested = rev
	for _, s := range d.Sections {
		s.Findings = nil
		for _, f := range findings {
			if f.Section == s.ID && s.Rev <= rev { // a later text was not tested
				s.Findings = append(s.Findings, f.Problem)
			}
		}
		if s.Findings != nil && d.Stage != Done {
			d.Held = false
			d.enter(Refinement)
		}
	}
}
