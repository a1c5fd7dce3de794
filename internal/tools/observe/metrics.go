package observe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/weft/weft/internal/agent"
)

const (
	maxNames  = 100
	maxValues = 50 // series of an instant query
	maxTrends = 20 // series of a range query
	noData    = "No data matched. That is not a sign of health: check the names, the labels and the window.\n"
)

type discoverInput struct {
	Label    string `json:"label,omitempty" jsonschema:"list this label's values"`
	Selector string `json:"selector,omitempty" jsonschema:"only among what this selector matches, such as {job=\"api\"}"`
	Contains string `json:"contains,omitempty" jsonschema:"keep only results that contain this text"`
	When
}

func (p *probe) metricsDiscover(ctx context.Context, in discoverInput) (agent.Result, error) {
	if in.Label == "" && (in.Selector == "" || strings.HasPrefix(in.Selector, "{")) {
		in.Label = model.MetricNameLabel
	}
	return p.discover(ctx, p.prometheus, "match[]", in)
}

// discover lists label names, or one label's values.
func (p *probe) discover(ctx context.Context, from []*client, selectorParam string, in discoverInput) (agent.Result, error) {
	w, err := in.resolve(p.selection.End)
	if err != nil {
		return agent.Result{}, err
	}
	endpoint, what := "labels", "label names"
	if in.Label != "" {
		if !model.LegacyValidation.IsValidLabelName(in.Label) {
			return agent.Result{}, fmt.Errorf("%q is not a label name", in.Label)
		}
		endpoint, what = "label/"+in.Label+"/values", "values of "+in.Label
	}
	params := w.params()
	if in.Selector != "" {
		params.Set(selectorParam, in.Selector)
		what += " in " + in.Selector
	}
	var names []string
	err = p.each(from, func(c *client) error {
		found, err := ask[[]string](ctx, p, c, endpoint, params, w.String(), what)
		names = append(names, found...)
		return err
	})
	if err != nil {
		return agent.Result{}, err
	}
	names = slices.DeleteFunc(distinct(names), func(name string) bool {
		return !strings.Contains(strings.ToLower(name), strings.ToLower(in.Contains))
	})
	return agent.Result{Text: w.heading() + "The " + what + ":\n" + cmp.Or(listing(names, maxNames, strings.TrimSpace), noData)}, nil
}

// Where is the argument that chooses among several Prometheus servers.
type Where struct {
	Server string `json:"server,omitempty" jsonschema:"if results name several servers, the one to ask; default all"`
}

// chosen returns the servers that a call asks for.
func (p *probe) chosen(in Where) ([]*client, error) {
	name := strings.ToLower(strings.TrimSpace(in.Server))
	if name == "" || len(p.prometheus) == 1 {
		return p.prometheus, nil
	}
	if server := p.serverNamed(name); server != nil {
		return []*client{server}, nil
	}
	var names []string
	for _, server := range p.prometheus {
		names = append(names, server.server)
	}
	return nil, fmt.Errorf("server %q: choose from %s", in.Server, strings.Join(names, ", "))
}

// serverLabel tells apart the series of several servers. It is no label's name, so no query can use it.
const serverLabel = "(server)"

// with returns the series with one more label.
func (s series) with(label model.LabelName, value string) series {
	s.Metric = model.Metric(model.LabelSet{label: model.LabelValue(value)}.Merge(model.LabelSet(s.Metric)))
	return s
}

// fromEach runs a query on each backend, and marks each series with its server.
func (p *probe) fromEach(from []*client, query func(*client) ([]series, error)) (all []series, _ error) {
	err := p.each(from, func(c *client) error {
		found, err := query(c)
		for _, s := range found {
			if tag := p.tag(c); tag != "" {
				s = s.with(serverLabel, tag)
			}
			all = append(all, s)
		}
		return err
	})
	return all, err
}

// overEach evaluates a query across a window on each backend, and returns the window with the longest step used.
func (p *probe) overEach(ctx context.Context, from []*client, query string, w window) ([]series, window, error) {
	used := w
	found, err := p.fromEach(from, func(c *client) ([]series, error) {
		found, fine, err := p.finely(ctx, c, func(window) string { return query }, w)
		used.every = max(used.every, fine.step())
		return found, err
	})
	return found, used, err
}

type queryInput struct {
	Query string `json:"query" jsonschema:"PromQL"`
	// Window hides When's, which has a default.
	Window string `json:"window,omitempty" jsonschema:"length of the time window, such as 30m, 6h or 7d; leave it out for the values at one moment"`
	When
	Where
}

func (p *probe) metricsQuery(ctx context.Context, in queryInput) (agent.Result, error) {
	w, windowErr := When{in.Window, in.End}.resolve(p.selection.End)
	from, err := p.chosen(in.Where)
	if err := cmp.Or(windowErr, err); err != nil {
		return agent.Result{}, err
	}
	if in.Window == "" {
		return p.values(ctx, from, in.Query, w)
	}
	found, w, err := p.overEach(ctx, from, in.Query, w)
	if err != nil {
		return agent.Result{}, err
	}
	return agent.Result{Text: describeTrends(found, w)}, nil
}

// values describes a query's result at the end of a window, highest first. If some
// must be left out, it is those in the middle: the odd one out is at either end.
func (p *probe) values(ctx context.Context, from []*client, query string, w window) (agent.Result, error) {
	const lowest = maxValues / 4
	found, err := p.fromEach(from, func(c *client) ([]series, error) { return p.instant(ctx, c, query, w.end) })
	if err != nil {
		return agent.Result{}, err
	}
	slices.SortStableFunc(found, func(a, b series) int { return cmp.Compare(b.last(), a.last()) })
	var lines string
	if n := len(found); n > maxValues {
		highest := maxValues - lowest
		lines = listing(found[:highest], highest, describeValue) +
			fmt.Sprintf("[%d more of %d, from %s to %s, not shown]\n",
				n-maxValues, n, number(found[highest].last()), number(found[n-lowest-1].last()))
		found = found[n-lowest:]
	}
	lines += listing(found, maxValues, describeValue)
	return agent.Result{Text: "At " + w.end.Format(clock) + " UTC" + w.note + ", highest first:\n" + cmp.Or(lines, noData)}, nil
}

func describeValue(s series) string {
	if len(s.Points) > 1 || s.native { // a range selector has several
		return describeTrend(s, 0, time.Time{})
	}
	return s.Metric.String() + " " + strconv.FormatFloat(s.last(), 'g', 12, 64)
}
