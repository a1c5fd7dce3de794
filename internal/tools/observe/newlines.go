package observe

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/weft/weft/internal/diagnose"
)

// streamOf returns the LogQL selector for a service's logs.
func (c *catalog) streamOf(s *service) string {
	all := []string{fmt.Sprintf("%s=%q", c.settings.LokiServiceLabel, s.name)}
	// A stream that lacks a label is kept, since Loki may not know the place.
	within := func(names labels, part func(*service) string) {
		if slices.ContainsFunc(c.named[s.name], func(other *service) bool { return part(other) != part(s) }) {
			for _, label := range names {
				all = append(all, fmt.Sprintf("%s=~%q", label, regexp.QuoteMeta(part(s))+"|"))
			}
		}
	}
	within(labels{"namespace", "k8s_namespace_name"}, func(s *service) string { return s.namespace })
	within(clusterLabels, func(s *service) string { return s.cluster })
	within(environmentLabels, func(s *service) string { return s.environment })
	return "{" + matchers(all...) + "}"
}

func (c *catalog) troubleOf(s *service) string { return c.streamOf(s) + " |~ `" + troubleLines + "`" }

// readNewLines finds the patterns of trouble that a service has logged since a time, and had not before.
func (inv *investigation) readNewLines(ctx context.Context, s *service, since time.Time) {
	const past = 3 * time.Hour
	end, query := inv.survey.asked.end, inv.survey.troubleOf(s)
	quiet := &probe{Provider: inv.Provider}
	earlier, earlierErr := quiet.readLogs(ctx, query, window{end: since, length: past}, maxLinesRead)
	recent, err := quiet.readLogs(ctx, query, window{end: end, length: end.Sub(since)}, maxLinesRead)
	if len(recent) == maxLinesRead { // a flood, which began before the oldest of these
		oldest := recent[len(recent)-1].at
		var first []logLine
		first, err = quiet.readLogsFrom(ctx, "forward", query, window{end: oldest, length: oldest.Sub(since)}, maxLinesRead)
		recent = append(recent, first...)
	}
	if err := cmp.Or(earlierErr, err); err != nil {
		inv.miss(err)
		return
	}
	plain := func(lines []logLine) (all []diagnose.Line) {
		for _, l := range lines {
			all = append(all, diagnose.Line{At: l.at, Text: l.text})
		}
		return all
	}
	found := diagnose.NewPatterns(plain(earlier), plain(recent), end)
	// One line about a crash says more than a thousand about its effects.
	slices.SortStableFunc(found, func(a, b diagnose.Finding) int { return severityOf(b.Of) - severityOf(a.Of) })
	inv.mu.Lock()
	defer inv.mu.Unlock()
	inv.newLines[s.data.Name] = found[:min(len(found), maxFollowed)]
}

// addLogs adds the new patterns to the suspects' findings. Many such lines make a suspect of a target.
func (inv *investigation) addLogs() {
	for i := range inv.Suspects {
		suspect := &inv.Suspects[i]
		suspect.Findings = append(suspect.Findings, inv.newLines[suspect.Service]...)
	}
	for _, name := range namesOf(inv.targets) {
		found := inv.newLines[name]
		at := slices.IndexFunc(found, func(f diagnose.Finding) bool { return f.Harmful })
		if at >= 0 && !slices.ContainsFunc(inv.Suspects, func(s diagnose.Suspect) bool { return s.Service == name }) {
			inv.Suspects = append(inv.Suspects, diagnose.Suspect{Service: name, Onset: found[at].Onset, Findings: found})
		}
	}
}
