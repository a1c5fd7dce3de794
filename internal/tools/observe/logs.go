package observe

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/diagnose"
)

const (
	maxLineBytes = 500
	maxLinesRead = 1000 // by one query

	errorLines   = `(?i)\b(error|fatal|panic|critical)\b`
	fatalLines   = `(?i)out ?of ?memory|oom.?kill|deadlock|panic:|segmentation fault|\bfatal\b|crash`
	troubleLines = `(?i)error|exception|fail|warn|critical|time.?out|timed out|refused|` + fatalLines
)

// The severities of a line.
const (
	ordinary = iota
	failure
	fatal
)

var errorLine, fatalLine = regexp.MustCompile(errorLines), regexp.MustCompile(fatalLines)

func severityOf(line string) int {
	switch {
	case fatalLine.MatchString(line):
		return fatal
	case errorLine.MatchString(line):
		return failure
	}
	return ordinary
}

// A logLine is a line, or the newest of some from one service that differ at most in their numbers.
type logLine struct {
	at      time.Time
	origin  string // the service that wrote it, or failing that its stream
	pod     string // if they all come from one
	text    string
	repeats int
}

func (l logLine) String() string {
	text := l.at.Format(clock) + " " + l.text
	if l.repeats > 0 {
		text += fmt.Sprintf(" [and %d alike]", l.repeats)
	}
	if l.pod != "" {
		text += " [pod " + l.pod + "]"
	}
	return text
}

// readLogs returns up to limit lines, newest first.
func (p *probe) readLogs(ctx context.Context, query string, w window, limit int) ([]logLine, error) {
	return p.readLogsFrom(ctx, "backward", query, w, limit)
}

// readLogsFrom reads "backward" from the end of a window, or "forward" from its start.
func (p *probe) readLogsFrom(ctx context.Context, direction, query string, w window, limit int) (lines []logLine, _ error) {
	params := w.params()
	params.Set("query", query)
	params.Set("limit", strconv.Itoa(limit))
	params.Set("direction", direction)
	data, err := ask[struct {
		Result []struct {
			Stream model.Metric
			Values [][2]json.RawMessage // a time in nanoseconds and a line, both as strings
		}
	}](ctx, p, p.loki, "query_range", params, w.String(), query)
	for _, stream := range data.Result {
		origin := cmp.Or(labels{p.settings.LokiServiceLabel}.value(stream.Stream), stream.Stream.String())
		for _, value := range stream.Values {
			var nanos json.Number
			var text string
			if err := cmp.Or(json.Unmarshal(value[0], &nanos), json.Unmarshal(value[1], &text)); err != nil {
				return nil, fmt.Errorf("read a line from Loki: %w", err)
			}
			n, _ := nanos.Int64()
			// Redact first: a secret that is cut in half is no longer recognised.
			text = shorten(strings.TrimSpace(p.secrets.Redact(text)), maxLineBytes)
			lines = append(lines, logLine{at: time.Unix(0, n).UTC(), origin: origin, pod: podLabels.value(stream.Stream), text: text})
		}
	}
	slices.SortStableFunc(lines, func(a, b logLine) int { return b.at.Compare(a.at) })
	return lines, err
}

// sampleLogs reads the newest lines, with repeats folded. If there are more than one query gives,
// it looks further back for errors and then for crashes, which a chatty pod would otherwise bury.
func (p *probe) sampleLogs(ctx context.Context, query string, w window) (_ []logLine, partial bool, _ error) {
	var all []logLine
	for _, filter := range []string{"", " |~ `" + errorLines + "|" + fatalLines + "`", " |~ `" + fatalLines + "`"} {
		lines, err := p.readLogs(ctx, query+filter, w, maxLinesRead)
		if err != nil {
			return nil, false, err
		}
		all = append(all, lines...)
		if len(lines) < maxLinesRead {
			break
		}
		oldest := lines[len(lines)-1].at
		w, partial = window{end: oldest, length: oldest.Sub(w.start())}, true
	}
	return fold(all), partial, nil
}

func fold(lines []logLine) (folded []logLine) {
	seen := map[string]int{}
	for _, line := range lines {
		shape := line.origin + "\n" + diagnose.Pattern(line.text)
		i, ok := seen[shape]
		if !ok {
			seen[shape] = len(folded)
			folded = append(folded, line)
			continue
		}
		folded[i].repeats++
		if folded[i].pod != line.pod {
			folded[i].pod = ""
		}
	}
	return folded
}

// mostUnusual returns up to limit lines, newest first. Where some must go, the gravest stay, and some of each pod's.
func mostUnusual(lines []logLine, limit int) []logLine {
	if len(lines) <= limit {
		return lines
	}
	var bySeverity [fatal + 1][]logLine
	for _, l := range varied(lines, func(l logLine) string { return l.origin + "\n" + l.pod }) {
		severity := severityOf(l.text)
		bySeverity[severity] = append(bySeverity[severity], l)
	}
	kept := slices.Concat(bySeverity[fatal], bySeverity[failure], bySeverity[ordinary])[:limit]
	slices.SortStableFunc(kept, func(a, b logLine) int { return b.at.Compare(a.at) })
	return kept
}

func (p *probe) logsDiscover(ctx context.Context, in discoverInput) (agent.Result, error) {
	return p.discover(ctx, []*client{p.loki}, "query", in)
}

type logsInput struct {
	Query string `json:"query" jsonschema:"LogQL: a log query such as {service_name=\"api\"} |= \"error\", or a metric query such as sum by (service_name) (count_over_time(...[1h]))"`
	Limit int    `json:"limit,omitempty" jsonschema:"how many different lines to show; default 100"`
	Chart bool   `json:"chart,omitempty" jsonschema:"for a metric query: evaluate it across the window and attach a chart, rather than only at the window's end"`
	When
}

func (p *probe) logsQuery(ctx context.Context, in logsInput) (agent.Result, error) {
	w, err := in.resolve(p.selection.End)
	switch metric := !strings.HasPrefix(strings.TrimSpace(in.Query), "{"); {
	case err != nil:
		return agent.Result{}, err
	case metric && in.Chart:
		return p.trend(ctx, []*client{p.loki}, []namedQuery{{Query: in.Query}}, "", w)
	case metric:
		return p.values(ctx, []*client{p.loki}, in.Query, w)
	}
	lines, partial, err := p.sampleLogs(ctx, in.Query, w)
	if err != nil {
		return agent.Result{}, err
	}
	shown := mostUnusual(lines, within(in.Limit, 100, 200))
	text := w.heading() + cmp.Or(listing(shown, len(shown), func(l logLine) string { return l.origin + " " + l.String() }), noData)
	if len(shown) < len(lines) {
		text += fmt.Sprintf("[%d more different lines are not shown; the gravest were kept.]\n", len(lines)-len(shown))
	}
	if partial {
		text += fmt.Sprintf("[Only the newest %d lines were read, and errors and crashes from before them. "+
			"To count lines, use count_over_time.]", maxLinesRead)
	}
	return agent.Result{Text: text}, nil
}
