package observe

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/tools"
)

type chartInput struct {
	Queries []namedQuery `json:"queries" jsonschema:"one for each measure, all in the same unit"`
	Title   string       `json:"title,omitempty" jsonschema:"a short title with the unit, in English: the chart's font has no Chinese"`
	When
	Where
}

type namedQuery struct {
	Query string `json:"query" jsonschema:"PromQL; scale it to a readable unit"`
	Name  string `json:"name,omitempty" jsonschema:"for the legend, such as p95"`
}

// queryLabel tells apart the series of several queries, whose own labels may be the same.
const queryLabel = "(query)"

func (p *probe) metricsChart(ctx context.Context, in chartInput) (agent.Result, error) {
	w, windowErr := in.resolve(p.selection.End)
	from, err := p.chosen(in.Where)
	if err := cmp.Or(windowErr, err); err != nil {
		return agent.Result{}, err
	}
	if n := len(in.Queries); n == 0 || n > maxLines {
		return agent.Result{}, fmt.Errorf("give from 1 to %d queries", maxLines)
	}
	return p.trend(ctx, from, in.Queries, in.Title, w)
}

// overAll is overEach for several queries.
func (p *probe) overAll(ctx context.Context, from []*client, queries []namedQuery, w window) (all []series, used window, _ error) {
	used = w
	for i, q := range queries {
		found, fine, err := p.overEach(ctx, from, q.Query, w)
		if err != nil {
			return nil, w, err
		}
		used.every = max(used.every, fine.every)
		for _, s := range found {
			if len(queries) > 1 {
				s = s.with(queryLabel, cmp.Or(q.Name, fmt.Sprint("query ", i+1)))
			}
			all = append(all, s)
		}
	}
	return all, used, nil
}

// trend describes the queries' results over a window and draws them.
func (p *probe) trend(ctx context.Context, from []*client, queries []namedQuery, title string, w window) (agent.Result, error) {
	found, w, err := p.overAll(ctx, from, queries, w)
	if err != nil {
		return agent.Result{}, err
	}
	result := agent.Result{Text: describeTrends(found, w)}
	drawn := mostTellingSeries(found, maxLines, w)[:min(len(found), maxLines)]
	if !drawable(title) {
		title = ""
	}
	picture := chart{title: p.secrets.Redact(cmp.Or(title, queries[0].Query)), window: w}
	for i, name := range legend(drawn) {
		picture.lines = append(picture.lines, line{p.secrets.Redact(name), drawn[i]})
	}
	if picture.empty() {
		result.Text += "There is nothing to draw."
		return result, nil
	}
	png, err := picture.png()
	if err != nil {
		return result, fmt.Errorf("draw the chart: %w", err)
	}
	name := cmp.Or(strings.ToLower(tools.SafeName(p.secrets.Redact(title))), "chart") + ".png"
	result.Files = []agent.File{{Name: name, Type: "image/png", Data: png}}
	which := "all"
	if len(drawn) < len(found) {
		which = fmt.Sprintf("the %d that changed most or are highest, of", len(drawn))
	}
	result.Text += fmt.Sprintf("%s, a chart of %s %d series, is attached to the thread.", name, which, len(found))
	return result, nil
}
