package observe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/tools"
)

// A grade is a check's outcome. The zero grade is unknown, so nothing is healthy by default.
type grade int

const (
	unknown grade = iota
	healthy
	warning
	critical
)

func (g grade) phrase() i18n.Phrase {
	return [...]i18n.Phrase{msgGradeNoData, msgGradeOK, msgGradeWarning, msgGradeCritical}[g]
}

// criticalFactor is how many times its warning threshold makes a figure critical.
const criticalFactor = 5

// against grades a figure for which more is worse.
func against(value, threshold float64) grade {
	switch {
	case value >= criticalFactor*threshold:
		return critical
	case value >= threshold:
		return warning
	}
	return healthy
}

// A check is what was seen of one side of a service's health.
type check struct {
	lang    i18n.Lang
	name    i18n.Phrase
	grade   grade
	notes   []string
	samples []string // findings, alerts or log lines, as they are
	chart   chart
	unit    i18n.Phrase // of the chart
}

// add records an observation. The worst one grades the check.
func (c *check) add(g grade, note i18n.Phrase, args ...any) {
	c.grade = max(c.grade, g)
	c.notes = append(c.notes, note.In(c.lang, args...))
}

// An inspection grades one service during one window: what an investigation
// finds has changed, and the levels that the operator has set thresholds for.
type inspection struct {
	*investigation
	service     *service
	window      window
	now, before stats
	checks      []check
}

type inspectInput struct {
	Service  string `json:"service" jsonschema:"the service's name"`
	Language string `json:"language,omitempty" jsonschema:"of the report, English or Chinese; only if the task names one"`
	When
}

func (p *probe) inspectService(ctx context.Context, in inspectInput) (result agent.Result, _ error) {
	w, err := in.resolve(p.selection.End)
	if err != nil {
		return result, err
	}
	if in.Language != "" {
		p.selection.Lang = i18n.Named(in.Language)
	}
	v, err := p.survey(ctx, w)
	if err != nil {
		return result, err
	}
	services, err := v.lookUp(in.Service)
	if err != nil {
		services, err = v.onlyLogged(ctx, in.Service, err)
	}
	if err != nil {
		return result, fmt.Errorf("its health is unknown: %w", err)
	}
	if len(services) > maxFollowed {
		return result, fmt.Errorf("several services have that name; choose from: %s", strings.Join(namesOf(services), ", "))
	}
	for _, s := range services {
		i := &inspection{investigation: p.analyze(v, []*service{s}), service: s, window: w}
		if err := i.run(ctx); err != nil {
			return result, err
		}
		page, err := i.page()
		if err != nil {
			return result, fmt.Errorf("write the report: %w", err)
		}
		name := fmt.Sprintf("inspection-%s-%s.html", cmp.Or(tools.SafeName(s.data.Name), "service"), w.end.Format("20060102-1504"))
		result.Text += i.summary() + "The full report, " + name + ", is attached to the thread.\n\n"
		result.Files = append(result.Files, agent.File{Name: name, Type: "text/html", Data: page})
	}
	return result, nil
}

// onlyLogged returns a service that Loki knows and Prometheus does not, or else the error of not finding it.
func (v *survey) onlyLogged(ctx context.Context, name string, notFound error) ([]*service, error) {
	if v.loki == nil {
		return nil, notFound
	}
	s := &service{identity: identity{name: strings.TrimSpace(name)}, server: v.prometheus[0]}
	if lines, _ := v.readLogs(ctx, v.streamOf(s), v.asked, 1); len(lines) == 0 {
		return nil, notFound
	}
	s.data.Name = s.name
	v.services = append(v.services, s)
	return []*service{s}, nil
}

// run does every check at once. One that cannot finish says so, and is then never ok.
func (i *inspection) run(ctx context.Context) error {
	i.followUp(ctx)
	if err := i.measureBoth(ctx); err != nil {
		return err
	}
	all := []struct {
		name i18n.Phrase
		run  func(context.Context, *check) error
	}{
		{msgCheckTraffic, i.checkTraffic},
		{msgCheckErrors, i.checkErrors},
		{msgCheckLatency, i.checkLatency},
		{msgCheckInstances, i.checkInstances},
		{msgCheckResources, i.checkResources},
		{msgCheckDependencies, i.checkDependencies},
		{msgCheckLogs, i.checkLogs},
		{msgCheckAlerts, i.checkAlerts},
	}
	i.checks = make([]check, len(all))
	var wg sync.WaitGroup
	for n, each := range all {
		c := &i.checks[n]
		c.lang, c.name = i.selection.Lang, each.name
		wg.Go(func() {
			if err := each.run(ctx, c); err != nil {
				c.add(unknown, msgCheckFailed, err)
				if c.grade == healthy {
					c.grade = unknown
				}
			}
		})
	}
	wg.Wait()
	return context.Cause(ctx)
}

// measureBoth totals the service's requests in the window and in the one before.
func (i *inspection) measureBoth(ctx context.Context) (err error) {
	if i.now, err = i.total(ctx, i.window); err != nil {
		return err
	}
	i.before, err = i.total(ctx, i.window.previous())
	return err
}

// total adds up the stats of the service's sources. Its percentile is that of the slowest.
func (i *inspection) total(ctx context.Context, w window) (stats, error) {
	var rows []*stats
	for _, src := range i.service.served {
		rows = append(rows, &stats{source: src})
	}
	if err := i.measure(ctx, rows, w); err != nil || len(rows) == 0 {
		return stats{}, err
	}
	all := *rows[0]
	for _, row := range rows[1:] {
		if row.requests > 0 && finite(row.mean) {
			all.mean = (orZero(all.mean)*all.requests + row.mean*row.requests) / (all.requests + row.requests)
		}
		all.requests += row.requests
		if finite(row.failures) {
			all.failures = orZero(all.failures) + row.failures
		}
		if row.p95 > orZero(all.p95) {
			all.p95 = row.p95
		}
	}
	return all, nil
}

// grade is the worst of the checks. That no alert fired does not count as a sign of life.
func (i *inspection) grade() (worst grade) {
	for _, c := range i.checks {
		if c.name != msgCheckAlerts || c.grade != healthy {
			worst = max(worst, c.grade)
		}
	}
	return worst
}

// verdict names the likeliest cause, the checks behind the grade, and those that saw nothing.
func (i *inspection) verdict() string {
	lang := i.selection.Lang
	var parts []string
	for _, g := range []grade{critical, warning, healthy, unknown} {
		var names []string
		for _, c := range i.checks {
			if c.grade == g {
				names = append(names, c.name.In(lang))
			}
		}
		if names != nil {
			parts = append(parts, msgVerdictPart.In(lang, g.phrase(), strings.Join(names, msgVerdictComma.In(lang))))
		}
	}
	if len(i.Suspects) > 0 && !i.Suspects[0].Bystander {
		parts = append(parts, msgCause.In(lang, i.Suspects[0].Service))
	}
	return strings.Join(slices.Concat(parts, i.cautions()), " ")
}

// summary is the inspection as the model reads it.
func (i *inspection) summary() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Inspection of %s. %s\n", i.service.data.Name, i.verdict())
	fmt.Fprintf(&b, "%sCompared with: %s\n", i.window.heading(), i.window.previous())
	for _, c := range i.checks {
		fmt.Fprintf(&b, "- %s [%s]: %s\n", c.name.En, strings.ToLower(c.grade.phrase().En), strings.Join(c.notes, " "))
		for _, sample := range c.samples {
			b.WriteString("    " + sample + "\n")
		}
	}
	return b.String() + "A check with no data says nothing about health; report it as not checked.\n"
}
