package observe

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/diagnose"
	"github.com/weft/weft/internal/i18n"
)

// A Question asks what is wrong, with one service or with any.
type Question struct {
	Service string
	// Alert stands in for Service: the services that its text names are meant, or else all.
	Alert string
	When
	DefaultEnd time.Time // if When has no end; zero for now
	Lang       i18n.Lang
}

// Investigate ranks the likely causes of trouble. Its errors are for people, unless ctx has ended.
func (b *Provider) Investigate(ctx context.Context, q Question) (*Report, error) {
	if len(b.prometheus) == 0 {
		return nil, msgNeedsSetting.Err("investigate", "PROMETHEUS_URL")
	}
	w, err := q.resolve(q.DefaultEnd)
	if err != nil {
		return nil, err
	}
	p := &probe{Provider: b}
	p.selection.Lang = q.Lang
	inv, err := p.investigation(ctx, q, w)
	if err != nil {
		return nil, err
	}
	return inv.report(), nil
}

type investigateInput struct {
	Service string `json:"service,omitempty" jsonschema:"the service that shows the symptom; leave it out to look at all"`
	When
}

func (p *probe) investigate(ctx context.Context, in investigateInput) (agent.Result, error) {
	w, err := in.resolve(p.selection.End)
	if err != nil {
		return agent.Result{}, err
	}
	inv, err := p.investigation(ctx, Question{Service: in.Service}, w)
	if err != nil {
		return agent.Result{}, err
	}
	report := inv.report()
	result := agent.Result{Links: agent.Links{}}
	result.Text = w.heading() + report.ForModel(result.Links)
	result.Files, err = report.Timeline()
	for _, chart := range result.Files {
		result.Text += "\n" + chart.Name + " is attached to the thread."
	}
	return result, err
}

// An investigation is the analysis of a survey, and what was then found out about the first suspects.
type investigation struct {
	*probe
	diagnose.Result
	survey  *survey
	targets []*service
	byName  map[string]*service

	mu       sync.Mutex
	details  map[string][]Finding          // by suspect: where its main change is
	newLines map[string][]diagnose.Finding // by service; an entry means that its logs were read
	gaps     []error
}

// maxFollowed is how many suspects get queries of their own.
const maxFollowed = 3

func (p *probe) investigation(ctx context.Context, q Question, w window) (*investigation, error) {
	v, err := p.surveyFor(ctx, q, w)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), msgCannotRead.Err(p.secrets.Redact(err.Error())))
	}
	if len(v.services) == 0 {
		if len(v.gaps) > 0 {
			return nil, msgCannotRead.Err(p.secrets.Redact(v.gaps[0].Error()))
		}
		return nil, msgNoServices.Err(w.start().Format(clock), w.end.Format(clock))
	}
	targets := v.mentioned(q.Alert)
	if q.Service != "" {
		if targets, err = v.lookUp(q.Service); err != nil {
			return nil, err
		}
	}
	inv := p.analyze(v, targets)
	inv.followUp(ctx)
	return inv, context.Cause(ctx)
}

// A recentSurvey lets the alerts of a storm share one survey, when Prometheus can least spare the work.
type recentSurvey struct {
	sync.Mutex
	survey   *survey
	failure  error
	failedAt time.Time
}

func (p *probe) surveyFor(ctx context.Context, q Question, w window) (*survey, error) {
	const fresh = 20 * time.Second
	if q.Alert == "" || q.Service != "" {
		return p.survey(ctx, w)
	}
	waitingSince := time.Now()
	p.recent.Lock()
	defer p.recent.Unlock()
	if last := p.recent.survey; last != nil && last.asked.length == w.length && w.end.Sub(last.asked.end).Abs() < fresh {
		return last, nil
	}
	// Those who waited for a failure share it too, or each would sit out a timeout in turn.
	if p.recent.failedAt.After(waitingSince) {
		return nil, p.recent.failure
	}
	v, err := p.survey(ctx, w)
	switch {
	case err == nil:
		p.recent.survey = v
	case ctx.Err() == nil:
		p.recent.failure, p.recent.failedAt = err, time.Now()
	}
	return v, err
}

func (p *probe) analyze(v *survey, targets []*service) *investigation {
	inv := &investigation{
		probe: p, survey: v, targets: targets, byName: map[string]*service{}, gaps: slices.Clone(v.gaps),
		details: map[string][]Finding{}, newLines: map[string][]diagnose.Finding{},
	}
	for _, s := range v.services {
		inv.byName[s.data.Name] = s
	}
	inv.Result = diagnose.Analyze(v.estate(), namesOf(targets)...)
	inv.Suspects = slices.DeleteFunc(inv.Suspects, func(s diagnose.Suspect) bool {
		mayCall := func(target *service) bool { return v.mayCall(target, inv.byName[s.Service]) }
		return s.Coincident && !slices.ContainsFunc(targets, mayCall)
	})
	p.warn(v.warnings...)
	return inv
}

// mayCall reports whether one service could depend on another, going by their places.
// Namespaces count only where they hold copies of a service, as staging and production do.
func (c *catalog) mayCall(caller, callee *service) bool {
	from := caller.place
	if len(c.named[caller.name]) == 1 && len(c.named[callee.name]) == 1 {
		from.namespace = ""
	}
	return caller.name != callee.name && from.likeness(callee.place) >= 0
}

func namesOf(services []*service) (names []string) {
	for _, s := range services {
		names = append(names, s.data.Name)
	}
	return names
}

// followUp looks closer at the first suspects: when exactly, where, and what their logs say.
func (inv *investigation) followUp(ctx context.Context) {
	inv.sharpen(ctx)
	var wg sync.WaitGroup
	since := map[*service]time.Time{} // from when to read the logs
	for _, s := range inv.targets[:min(len(inv.targets), maxFollowed)] {
		since[s] = inv.survey.asked.start()
	}
	for _, suspect := range inv.Suspects[:min(len(inv.Suspects), maxFollowed)] {
		s := inv.byName[suspect.Service]
		since[s] = suspect.Onset.Add(-2 * inv.survey.grid.Step)
		if suspect.SuffersFrom == "" {
			wg.Go(func() { inv.locate(ctx, s, suspect.Findings[0]) })
		}
	}
	if inv.loki != nil {
		for s, from := range since {
			wg.Go(func() { inv.readNewLines(ctx, s, from) })
		}
	}
	wg.Wait()
	inv.addLogs()
}

func (inv *investigation) miss(errs ...error) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	inv.gaps = append(inv.gaps, errs...)
}

// sharpen gives the suspects of a long window their times to the minute, by
// investigating the steps around the first ones' onsets again.
func (inv *investigation) sharpen(ctx context.Context) {
	step := inv.survey.grid.Step
	if step <= time.Minute {
		return
	}
	var seen []window
	for i := range inv.Suspects {
		onset := inv.Suspects[i].Onset
		covers := func(w window) bool { return !onset.Add(-step).Before(w.start()) && !onset.Add(step).After(w.end) }
		if len(seen) == maxFollowed || slices.ContainsFunc(seen, covers) {
			continue
		}
		w := window{end: onset.Add(2 * step), length: 3 * step}
		if w.end.After(inv.survey.asked.end) {
			w.end = inv.survey.asked.end
		}
		seen = append(seen, w)
		v, err := inv.probe.survey(ctx, w)
		if err != nil {
			inv.miss(err)
			return
		}
		closer := inv.analyze(v, nil)
		closer.sharpen(ctx)
		inv.takeTimes(closer)
	}
}

// takeTimes takes the times and levels of the findings that a closer look has too.
func (inv *investigation) takeTimes(closer *investigation) {
	take := func(service string, findings []diagnose.Finding) {
		for i := range findings {
			f := &findings[i]
			same := func(sharp diagnose.Finding) bool {
				return sharp.Kind == f.Kind && sharp.Of == f.Of && sharp.Onset.Sub(f.Onset).Abs() <= 2*inv.survey.grid.Step
			}
			at := slices.IndexFunc(closer.Findings[service], same)
			if at < 0 {
				continue
			}
			if sharp := closer.Findings[service][at]; !sharp.Ongoing || !closer.survey.asked.end.Before(f.End) {
				*f = sharp
			} else {
				f.Onset = sharp.Onset
			}
		}
	}
	for service, findings := range inv.Findings {
		take(service, findings)
	}
	for i := range inv.Suspects {
		suspect := &inv.Suspects[i]
		first := slices.IndexFunc(suspect.Findings, func(f diagnose.Finding) bool { return f.Onset.Equal(suspect.Onset) })
		take(suspect.Service, suspect.Findings)
		suspect.Onset = suspect.Findings[max(first, 0)].Onset
	}
}
