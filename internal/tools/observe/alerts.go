package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/text"
)

const maxAlerts = 40

// An alert is one that is firing now, or a stretch during which one fired.
type alert struct {
	server       string // if there are several, and it is known
	labels       model.Metric
	annotations  map[string]string
	rule         string    // its expression
	since, until time.Time // until is zero while it fires
	open         bool      // until is only where the window ends
	muted        bool
}

func (a alert) name() string { return string(a.labels[model.AlertNameLabel]) }

var criticalSeverity = regexp.MustCompile(`(?i)^(critical|crit|fatal|emergency|page|p[01]|sev-?[01]|严重|紧急)$`)

func (a alert) critical() bool { return criticalSeverity.MatchString(string(a.labels["severity"])) }

// hasValue reports whether any label's value, in lower case, matches.
func (a alert) hasValue(match func(value string) bool) bool {
	for _, value := range a.labels {
		if match(strings.ToLower(string(value))) {
			return true
		}
	}
	return false
}

func (a alert) String() string {
	labels := a.labels.Clone()
	delete(labels, model.AlertNameLabel)
	line := fmt.Sprintf("%s%s from %s", a.name(), labels, a.since.UTC().Format(clock))
	if a.open {
		line += ", still firing at the window's end"
	} else if !a.until.IsZero() {
		line += " to " + a.until.UTC().Format(clock)
	}
	if a.server != "" {
		line += " (server " + a.server + ")"
	}
	if a.muted {
		line += " (silenced or inhibited)"
	}
	return strings.TrimSuffix(line+": "+text.OneLine(a.summary()), ": ")
}

func (a alert) summary() string {
	return cmp.Or(a.annotations["summary"], a.annotations["description"], a.annotations["message"])
}

// details returns what the alert says besides its summary, such as its description, runbook and rule.
func (a alert) details() (lines []string) {
	for name, value := range a.annotations {
		if value != a.summary() && value != "" && !strings.HasPrefix(name, "__") {
			lines = append(lines, name+": "+text.OneLine(value))
		}
	}
	slices.Sort(lines)
	if a.rule != "" {
		lines = append(lines, "rule: "+text.OneLine(a.rule))
	}
	return lines
}

// urgentFirst puts critical alerts first and then the newest, but one of each name before a second of any.
func urgentFirst(alerts []alert) []alert {
	slices.SortStableFunc(alerts, func(a, b alert) int {
		return cmp.Or(count(b.critical())-count(a.critical()), b.since.Compare(a.since), cmp.Compare(a.name(), b.name()))
	})
	return varied(alerts, alert.name)
}

// A postedAlert is an alert as Alertmanager or Prometheus lists it.
type postedAlert struct {
	Labels             model.Metric
	Annotations        map[string]string
	GeneratorURL       string
	StartsAt, ActiveAt time.Time              // Alertmanager's name, and Prometheus's
	Status             struct{ State string } // Alertmanager
	State              string                 // Prometheus
}

func (a postedAlert) alert(server string) alert {
	found := alert{
		server: server, labels: a.Labels, annotations: a.Annotations,
		since: cmp.Or(a.StartsAt, a.ActiveAt), muted: a.Status.State == "suppressed",
	}
	if generator, err := url.Parse(a.GeneratorURL); err == nil {
		found.rule = generator.Query().Get("g0.expr")
	}
	return found
}

// firing returns the present alerts: Alertmanager's, or without one Prometheus's own.
func (p *probe) firing(ctx context.Context) (alerts []alert, _ error) {
	if p.alertmanager != nil {
		var posted []postedAlert
		p.note(p.alertmanager.name, "now", "all alerts")
		err := p.alertmanager.get(ctx, "api/v2/alerts", nil, &posted)
		for _, a := range posted {
			alerts = append(alerts, a.alert(""))
		}
		return urgentFirst(alerts), err
	}
	err := p.each(p.prometheus, func(server *client) error {
		reply, err := ask[struct{ Alerts []postedAlert }](ctx, p, server, "alerts", nil, "now", "all alerts")
		for _, a := range reply.Alerts {
			if a.State != "pending" {
				alerts = append(alerts, a.alert(p.tag(server)))
			}
		}
		return err
	})
	return urgentFirst(alerts), err
}

// fired returns each stretch of w during which an alert fired, and the step to which its times are exact.
// Alertmanager keeps no history, so it comes from the ALERTS series of Prometheus's own rules.
func (p *probe) fired(ctx context.Context, w window) (alerts []alert, step time.Duration, _ error) {
	if len(p.prometheus) == 0 {
		return nil, 0, errors.New("past alerts come from Prometheus, and PROMETHEUS_URL is not set")
	}
	// Looking back a whole step finds an alert that came and went between two
	// points; looking back two minutes bridges the gaps between rule evaluations.
	lookback := func(w window) time.Duration { return max(w.step(), 2*time.Minute) }
	query := func(w window) string {
		return fmt.Sprintf(`max without (alertstate) (max_over_time(ALERTS{alertstate="firing"}[%s]))`, model.Duration(lookback(w)))
	}
	err := p.each(p.prometheus, func(server *client) error {
		found, used, err := p.finely(ctx, server, query, w)
		if err != nil {
			return err
		}
		// That lookback also outlasts an alert, so it cannot tell which have not ended.
		open, err := p.instant(ctx, server, `max without (alertstate) (ALERTS{alertstate="firing"})`, w.end)
		for _, s := range found {
			stretches := stretchesOf(s, used.step(), lookback(used)-max(used.step(), time.Minute))
			last := &stretches[len(stretches)-1]
			last.open = w.end.Sub(last.until) <= lookback(used) && slices.ContainsFunc(open, func(o series) bool { return o.key == s.key })
			for _, a := range stretches {
				a.server = p.tag(server)
				alerts = append(alerts, a)
			}
		}
		step = max(step, used.step())
		return err
	})
	return urgentFirst(alerts), step, err
}

// stretchesOf returns an alert for each run of points. The points go on for longer than the alert did, by overhang.
func stretchesOf(s series, step, overhang time.Duration) (stretches []alert) {
	for i, point := range s.Points {
		at := point.Timestamp.Time()
		if i == 0 || at.Sub(s.Points[i-1].Timestamp.Time()) > step {
			stretches = append(stretches, alert{labels: s.Metric, since: at, until: at})
		}
		if a := &stretches[len(stretches)-1]; at.Add(-overhang).After(a.until) {
			a.until = at.Add(-overhang)
		}
	}
	return stretches
}

// An alertRule is one of Prometheus's.
type alertRule struct {
	Name, Query string
	Duration    float64 // seconds
	Labels      model.LabelSet
	Annotations map[string]string
}

// addRules gives each alert its rule and, if it has none, the rule's annotations, with their templates unfilled.
func (p *probe) addRules(ctx context.Context, alerts ...[]alert) {
	type groups struct{ Groups []struct{ Rules []alertRule } }
	for _, server := range p.prometheus {
		// Not every server that answers queries has rules, and the alerts are of use without them.
		reply, _ := ask[groups](ctx, p, server, "rules", url.Values{"type": {"alert"}}, "now", "the alerting rules")
		for _, group := range reply.Groups {
			for _, rule := range group.Rules {
				for _, list := range alerts {
					rule.addTo(list, p.tag(server))
				}
			}
		}
	}
}

func (r alertRule) addTo(alerts []alert, server string) {
	for i := range alerts {
		a := &alerts[i]
		// One name often has a rule for each severity.
		severity := r.Labels["severity"]
		otherSeverity := severity != a.labels["severity"] && !strings.Contains(string(severity), "{{") && severity != ""
		if a.name() != r.Name || otherSeverity || cmp.Or(a.server, server) != server {
			continue
		}
		if a.rule == "" || a.rule == r.Query {
			a.rule = r.Query
			if r.Duration > 0 {
				a.rule += " for " + model.Duration(r.Duration*float64(time.Second)).String()
			}
		}
		if a.annotations == nil {
			a.annotations = r.Annotations
		}
	}
}

type alertsInput struct {
	Contains string `json:"contains,omitempty" jsonschema:"only alerts with this text in a label's value, such as a service, an alert name or a severity"`
	When
}

func (p *probe) alerts(ctx context.Context, in alertsInput) (agent.Result, error) {
	w, err := in.resolve(p.selection.End)
	if err != nil {
		return agent.Result{}, err
	}
	now, nowErr := p.firing(ctx)
	past, step, pastErr := p.fired(ctx, w)
	if nowErr != nil && pastErr != nil {
		return agent.Result{}, errors.Join(nowErr, pastErr)
	}
	p.addRules(ctx, now, past)
	told := map[string]bool{} // details that the alerts of one rule share are given once
	describe := func(alerts []alert, err error) string {
		if err != nil {
			return "Unknown: " + err.Error() + "\n"
		}
		total, wanted := len(alerts), func(value string) bool { return strings.Contains(value, strings.ToLower(in.Contains)) }
		alerts = slices.DeleteFunc(alerts, func(a alert) bool { return !a.hasValue(wanted) })
		if len(alerts) == 0 && total > 0 {
			return fmt.Sprintf("None that match, of %d.\n", total)
		}
		return cmp.Or(listing(alerts, maxAlerts, func(a alert) string { return p.entry(a, told) }), "None.\n")
	}
	exactness := "stop at the window's edges"
	if step > 0 {
		exactness = "are exact to " + model.Duration(max(step, time.Minute)).String() + " and " + exactness
	}
	return agent.Result{Text: "Firing now (times in UTC):\n" + describe(now, nowErr) + "\n" + w.heading() +
		"Fired during the window, by Prometheus's own rules (times " + exactness + "):\n" + describe(past, pastErr)}, nil
}

// entry writes an alert with those of its details that have not been told yet.
func (p *probe) entry(a alert, told map[string]bool) string {
	const maxBytes = 600
	lines := []string{shorten(p.secrets.Redact(a.String()), maxBytes)}
	for _, detail := range a.details() {
		if !told[a.name()+detail] {
			told[a.name()+detail] = true
			lines = append(lines, shorten(p.secrets.Redact(detail), maxBytes))
		}
	}
	return strings.Join(lines, "\n  ")
}
