package observe

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/diagnose"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/text"
)

// A Report is the answer to a [Question]. It holds no secret that weft knows of.
type Report struct {
	Suspects []Suspect `json:"suspects"`           // the likeliest cause first
	Services []string  `json:"services,omitempty"` // those asked about
	From     time.Time `json:"from"`
	To       time.Time `json:"to"`
	Checked  []string  `json:"checked"`
	NoData   []string  `json:"no_data"`
	Warnings []string  `json:"warnings,omitempty"` // why the answer may be incomplete

	lang       i18n.Lang
	step       string // if it is longer than a minute
	considered int
	timeline   timeline
}

// A Suspect is a service with findings that matter, the main one first.
type Suspect struct {
	Service     string    `json:"service"`
	Onset       time.Time `json:"onset"`
	SuffersFrom string    `json:"suffers_from,omitempty"` // the suspect that explains its findings
	Bystander   bool      `json:"bystander,omitempty"`    // the services asked about do not show its trouble
	Coincident  bool      `json:"coincident,omitempty"`   // its trouble fits theirs, and their calls are not known
	Findings    []Finding `json:"findings"`
}

// Cause returns the service that is likeliest to be at fault, or "" if there is none.
func (r *Report) Cause() string {
	if len(r.Suspects) == 0 || r.Suspects[0].Bystander {
		return ""
	}
	return r.Suspects[0].Service
}

// How much of a report is written out. Its JSON has every suspect.
const (
	maxSuspects = 6
	maxFindings = 5
)

func (inv *investigation) report() *Report {
	v := inv.survey
	r := &Report{
		Suspects: []Suspect{}, Services: namesOf(inv.targets), From: v.asked.start(), To: v.asked.end,
		Warnings: inv.cautions(), lang: inv.selection.Lang, considered: len(inv.Considered), timeline: inv.timeline(),
	}
	if v.grid.Step > time.Minute {
		r.step = window{every: v.grid.Step}.stepText()
	}
	for _, s := range inv.Suspects {
		r.Suspects = append(r.Suspects, inv.suspect(s))
	}
	for _, s := range r.Suspects[:min(len(r.Suspects), maxSuspects)] {
		for _, f := range s.Findings {
			inv.cite(inv.byName[s.Service], f)
		}
	}
	r.Checked, r.NoData = inv.coverage()
	inv.note("Prometheus", v.window.String(), "each service's requests, calls, instances and resources")
	return r
}

func (inv *investigation) suspect(s diagnose.Suspect) Suspect {
	out := Suspect{
		Service: s.Service, Onset: s.Onset.UTC(),
		SuffersFrom: s.SuffersFrom, Bystander: s.Bystander, Coincident: s.Coincident,
	}
	limit := maxFindings
	if s.SuffersFrom != "" {
		limit = 2
	}
	for _, f := range mostTelling(s.Findings, limit) {
		out.Findings = append(out.Findings, inv.describe(inv.byName[s.Service], f))
	}
	out.Findings = slices.Insert(out.Findings, 1, inv.details[s.Service]...)
	return out
}

// coverage returns what was checked of the services that were considered, and what had no data.
func (inv *investigation) coverage() (checked, noData []string) {
	lang := inv.selection.Lang
	has := map[i18n.Phrase]bool{msgCheckedLogs: len(inv.newLines) > 0}
	var unmeasured []string
	for _, name := range inv.Considered {
		s := inv.byName[name]
		for _, t := range []diagnose.Traffic{s.data.Served, s.data.Called} {
			has[msgCheckedTraffic] = has[msgCheckedTraffic] || t.Requests != nil
			has[msgCheckedErrors] = has[msgCheckedErrors] || t.Failures != nil
			has[msgCheckedLatency] = has[msgCheckedLatency] || t.Seconds != nil
		}
		has[msgCheckedCalls] = has[msgCheckedCalls] || s.called != nil
		for check := range s.checked {
			has[check] = true
		}
		if (s.served != nil || slices.Contains(inv.targets, s)) && s.data.Served.Failures == nil && s.data.Called.Failures == nil {
			unmeasured = append(unmeasured, name)
		}
	}
	checked, noData = []string{}, []string{}
	for _, check := range []i18n.Phrase{
		msgCheckedErrors, msgCheckedLatency, msgCheckedTraffic, msgCheckedCalls, msgCheckedInstances, msgCheckedRestarts,
		msgCheckedMemory, msgCheckedThrottling, msgCheckedRollouts, msgCheckedScaling, msgCheckedDisks, msgCheckedLogs,
	} {
		if has[check] {
			checked = append(checked, check.In(lang))
		} else if check != msgCheckedLogs || inv.loki == nil || len(inv.targets)+len(inv.Suspects) > 0 {
			noData = append(noData, check.In(lang))
		}
	}
	if has[msgCheckedErrors] && unmeasured != nil {
		noData = append(noData, msgErrorsOf.In(lang, few(unmeasured, lang)))
	}
	return checked, noData
}

// cautions returns why the answer may be incomplete.
func (inv *investigation) cautions() (all []string) {
	const most = 3
	lang := inv.selection.Lang
	if inv.Blind > 0 {
		all = append(all, msgBlind.In(lang, window{every: inv.Blind}.stepText(), inv.timeText(inv.BlindUntil)))
	}
	if err := inv.survey.checkErrorLabels(); err != nil {
		all = append(all, i18n.Explain(err, lang))
	}
	var unread []string
	for _, gap := range inv.gaps {
		unread = append(unread, msgGap.In(lang, gap))
	}
	unread = distinct(append(unread, inv.warnings...))
	for _, line := range unread[:min(len(unread), most)] {
		all = append(all, text.OneLine(inv.secrets.Redact(line)))
	}
	if len(unread) > most {
		all = append(all, msgMoreGaps.In(lang, len(unread)-most))
	}
	return all
}

// few lists some names, and counts the rest.
func few(names []string, lang i18n.Lang) string {
	const most = 5
	list := strings.Join(names[:min(len(names), most)], msgVerdictComma.In(lang))
	if len(names) > most {
		return msgAndMore.In(lang, list, len(names)-most)
	}
	return list
}

// A style is how a report is written.
type style struct {
	plain, strong func(string) string
	evidence      func(Finding) string
}

// Markdown writes the report for Slack, with a link to each query.
func (r *Report) Markdown() string {
	return r.write(style{
		plain:    text.Inline,
		strong:   func(s string) string { return "**" + text.Inline(s) + "**" },
		evidence: func(f Finding) string { return r.queryLink(f.Link) },
	})
}

func (r *Report) queryLink(target string) string {
	if target == "" {
		return ""
	}
	return fmt.Sprintf(" ([%s](%s))", msgQuery.In(r.lang), target)
}

// Text writes the report for a terminal, with each query and its link.
func (r *Report) Text() string {
	return r.write(style{
		plain: text.OneLine, strong: text.OneLine,
		evidence: func(f Finding) string { return strings.TrimRight("\n     "+f.Query+"\n     "+f.Link, " \n") },
	})
}

// ForModel writes the report for a model. Unless links is nil, it adds each query's link to it, and gives that by name.
func (r *Report) ForModel(links agent.Links) string {
	const note = "\n[Times can be off by three minutes, so closer ones do not show what came first. " +
		"What was checked and is not listed has either not changed or is not reported by that service.]"
	named := func(f Finding) string {
		if links == nil || f.Link == "" {
			return ""
		}
		return r.queryLink(links.Add(f.Link))
	}
	return r.write(style{plain: text.OneLine, strong: text.OneLine, evidence: named}) + note
}

func (r *Report) write(s style) string {
	paragraphs := []string{s.strong(r.verdict())}
	var list, others []string
	for i, suspect := range r.Suspects {
		if i >= maxSuspects {
			others = append(others, suspect.Service)
			continue
		}
		list = append(list, fmt.Sprintf("%d. %s%s", i+1, s.strong(suspect.Service), s.plain(r.roleOf(suspect))))
		for _, f := range suspect.Findings {
			list = append(list, "   - "+s.plain(f.Text)+s.evidence(f))
		}
	}
	if list != nil {
		paragraphs = append(paragraphs, strings.Join(list, "\n"))
	}
	if others != nil {
		paragraphs = append(paragraphs, s.plain(msgOtherSuspects.In(r.lang, few(others, r.lang))))
	}
	for _, line := range append(slices.Clone(r.Warnings), r.scope()) {
		paragraphs = append(paragraphs, s.plain(line))
	}
	return strings.Join(paragraphs, "\n\n")
}

func (r *Report) verdict() string {
	coincident := slices.IndexFunc(r.Suspects, func(s Suspect) bool { return s.Coincident })
	switch asked := few(r.Services, r.lang); {
	case coincident >= 0 && slices.Contains(r.Services, r.Cause()):
		return msgCauseUnsure.In(r.lang, r.Cause(), r.Suspects[coincident].Service)
	case r.Cause() != "":
		return msgCause.In(r.lang, r.Cause())
	case len(r.Suspects) > 0:
		return msgOnlyBystanders.In(r.lang, asked)
	case len(r.Warnings) > 0:
		return msgNoSuspectInPart.In(r.lang)
	case len(r.Services) > 0:
		return msgNoSuspectFor.In(r.lang, asked)
	}
	return msgNoSuspect.In(r.lang)
}

func (r *Report) roleOf(s Suspect) string {
	switch {
	case s.SuffersFrom != "":
		return msgSuffersFrom.In(r.lang, s.SuffersFrom)
	case s.Coincident:
		return msgCoincident.In(r.lang)
	case s.Bystander:
		return msgBystander.In(r.lang, few(r.Services, r.lang))
	}
	return ""
}

// scope says what was looked at.
func (r *Report) scope() string {
	comma := msgVerdictComma.In(r.lang)
	parts := []string{msgScope.In(r.lang, r.From.Format(minuteClock), r.To.Format(minuteClock), r.considered)}
	if r.step != "" {
		parts = append(parts, msgScopeStep.In(r.lang, r.step))
	}
	if len(r.Checked) > 0 {
		parts = append(parts, msgScopeChecked.In(r.lang, strings.Join(r.Checked, comma)))
	}
	if len(r.NoData) > 0 {
		parts = append(parts, msgScopeNoData.In(r.lang, strings.Join(r.NoData, comma)))
	}
	return strings.Join(parts, " ")
}
