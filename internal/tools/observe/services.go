package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weft/weft/internal/agent"
)

// stats are the requests of one source during a window. What is not known is NaN.
type stats struct {
	service            string
	source             *source
	requests, failures float64
	mean, p95          float64 // milliseconds
}

func (s stats) errorPercent() float64 { return 100 * s.failures / s.requests }

// measure fills in the stats, with a query for each figure of each feed.
func (p *probe) measure(ctx context.Context, rows []*stats, w window) error {
	var reads []read
	results := map[string]map[sourceKey]float64{} // by server and query
	want := func(f *feed, query string, src *source) func() float64 {
		id := f.server.name + query
		if results[id] == nil {
			results[id] = map[sourceKey]float64{}
			reads = append(reads, p.at(w.end, f.server, f.metric(), query, func(found []series) {
				for _, s := range found {
					key, _ := f.keyOf(s.Metric)
					results[id][key] += s.last()
				}
			}))
		}
		return func() float64 { return results[id][sourceKey{service: src.service}] }
	}
	var fill []func()
	for _, row := range rows {
		src, span, seconds := row.source, w.span(), w.length.Seconds()
		row.failures, row.mean, row.p95 = math.NaN(), math.NaN(), math.NaN()
		rate := want(src.counts, sum(src.counts.by, requests(src.counts, "", span)...), src)
		fill = append(fill, func() { row.requests = seconds * rate() })
		if src.outcomes {
			failed := want(src.counts, sum(src.counts.by, failures(src.counts, "", span)...), src)
			fill = append(fill, func() { row.failures = seconds * failed() })
		}
		if f := src.durations; f != nil {
			taken := want(f, sum(f.by, durations(f, "", span)...), src)
			// Percentiles do not add up, so this query must give one series for a service with several workloads.
			p95 := want(f, f.p95(src.selector.labels(), "", span), src)
			fill = append(fill, func() {
				row.mean = cmp.Or(1000/f.perSecond()*taken()/rate(), math.NaN())
				row.p95 = cmp.Or(p95(), math.NaN()) // without buckets there is none
			})
		}
	}
	if failed := runReads(ctx, reads); len(failed) > 0 {
		return failed[0]
	}
	for _, f := range fill {
		f()
	}
	return nil
}

type statsInput struct {
	Sort     string `json:"sort,omitempty" jsonschema:"mean (the default), p95, errors or requests; highest first"`
	Contains string `json:"contains,omitempty" jsonschema:"only services whose name contains this text"`
	Limit    int    `json:"limit,omitempty" jsonschema:"how many services; default 30"`
	When
}

var statsOrders = map[string]func(stats) float64{
	"mean":     func(s stats) float64 { return s.mean },
	"p95":      func(s stats) float64 { return s.p95 },
	"errors":   stats.errorPercent,
	"requests": func(s stats) float64 { return s.requests },
}

func (p *probe) serviceStats(ctx context.Context, in statsInput) (agent.Result, error) {
	w, err := in.resolve(p.selection.End)
	if err != nil {
		return agent.Result{}, err
	}
	order := cmp.Or(strings.ToLower(in.Sort), "mean")
	key := statsOrders[order]
	if key == nil {
		return agent.Result{}, fmt.Errorf("sort %q: choose mean, p95, errors or requests", in.Sort)
	}
	c, err := p.catalog(ctx, w, false)
	if err != nil {
		return agent.Result{}, err
	}
	problems := errors.Join(append(c.gaps, c.checkErrorLabels())...)
	if problems != nil {
		p.warn(problems.Error())
	}
	rows := c.statsOf(in.Contains)
	if len(rows) == 0 {
		p.note("Prometheus", w.String(), "a search for request metrics, which found no such service")
		hint := "Look for request metrics with metrics_discover. An operator can name the right histogram in SERVICE_METRIC."
		if len(c.services) > 0 {
			hint = "The nearest names are: " + c.nearest(in.Contains)
		}
		return agent.Result{Text: w.heading() + noData + hint}, nil
	}
	if err := p.measure(ctx, rows, w); err != nil {
		return agent.Result{}, err
	}
	slices.SortStableFunc(rows, func(a, b *stats) int {
		return cmp.Or(cmp.Compare(key(*b), key(*a)), cmp.Compare(a.service, b.service))
	})
	var recipes []string
	table := listing(rows, within(in.Limit, 30, 200), func(s *stats) string {
		recipes = append(recipes, s.source.recipe())
		figures := []string{number(math.Round(s.requests)), number(s.errorPercent()), number(s.mean), number(s.p95)}
		return strings.Join(slices.Concat([]string{s.service}, figures, []string{s.source.name()}), " | ")
	})
	return agent.Result{Text: w.heading() + "By " + order + ", highest first. n/a means not measured, not zero.\n" +
		"service | requests | errors % | mean ms | p95 ms | metric\n" + table +
		"\nPromQL for metrics_chart or metrics_query. For one service, add its labels to each selector.\n" +
		strings.Join(distinct(recipes), "")}, nil
}

// statsOf returns an empty row for each source of each service whose name contains some text.
func (c *catalog) statsOf(contains string) (rows []*stats) {
	contains = strings.ToLower(contains)
	for _, s := range c.services {
		if strings.Contains(strings.ToLower(s.data.Name+" "+s.namespace+"/"+s.name), contains) {
			for _, src := range s.served {
				rows = append(rows, &stats{service: s.data.Name, source: src})
			}
		}
	}
	return rows
}

// checkErrorLabels reports the services for which SERVICE_ERRORS names a label that SERVICE_METRIC lacks.
func (c *catalog) checkErrorLabels() error {
	for _, s := range c.services {
		for _, src := range s.served {
			if src.failed != "" && !src.outcomes {
				return msgErrorLabelAbsent.Err(src.outcomeLabels(), src.histogram, s.data.Name)
			}
		}
	}
	return nil
}

func (s *source) name() string {
	if s.durations == nil {
		return s.counter
	}
	return s.histogram
}

// recipe gives a model the source's queries, which it would otherwise have to discover.
func (s *source) recipe() string {
	const span = "5m"
	by, every := s.selector.labels(), *s
	every.selector = nil
	all := sources{&every}
	text := fmt.Sprintf("%s in %s, where a service is named by %s:\n  requests/s: %s\n",
		s.name(), s.counts.server.name, by, all.rate(by, span))
	if s.durations != nil {
		text += fmt.Sprintf("  mean ms: %s\n  p95 ms: %s\n", all.mean(by, span), s.durations.p95(by, "", span))
	}
	if s.outcomes {
		text += fmt.Sprintf("  errors %%: %s\n", all.errorPercent(by, span))
	}
	return text
}
