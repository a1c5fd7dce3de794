package alerts

import (
	"slices"
	"time"
)

const (
	// window is the time over which alerts are counted, and within which one that comes again is a repeat.
	window = time.Hour
	// memory is for how long an investigation is linked to when its alert comes back.
	memory = 7 * 24 * time.Hour

	// An alert belongs with an earlier one if both have one cause. Where no cause
	// is known, it does if they read alike, or if it comes in a burst.
	sameCauseWithin = 30 * time.Minute
	alikeWithin     = 5 * time.Minute
	burstWithin     = 2 * time.Minute
	burstSize       = 3

	// A bot that answers each reply with a new alert must run out of replies. These are for one window.
	maxLinks   = 100
	maxAnswers = 500

	maxRemembered = 200 // investigations from before the window
)

// A seenAlert is an alert that weft has answered.
type seenAlert struct {
	TS          string    `json:"ts"`
	Fingerprint string    `json:"fingerprint,omitempty"`
	At          time.Time `json:"at"`
	OverCap     bool      `json:"over_cap,omitempty"` // the answer was that there are too many

	Title    []string  `json:"title,omitempty"`
	Figures  []float64 `json:"figures,omitempty"`
	Critical bool      `json:"critical,omitempty"`
	Cause    string    `json:"cause,omitempty"` // a digest of the first suspect's name
	Resolved bool      `json:"resolved,omitempty"`
	Posted   bool      `json:"posted,omitempty"` // its findings are in its thread, so a Retry does not repeat them

	Relation relation `json:"relation,omitempty"`
	Earlier  string   `json:"earlier,omitempty"` // the alert that it is so related to
}

// A relation is how an alert stands to an earlier one that was investigated.
type relation string

const (
	returned  relation = "returned"
	escalated relation = "escalated"
	repeated  relation = "repeated"
	inStorm   relation = "storm"
)

// linked reports whether the answer is only a link to the earlier alert.
func (s seenAlert) linked() bool { return s.Relation == repeated || s.Relation == inStorm }

func (s seenAlert) investigated() bool { return !s.linked() && !s.OverCap }

// worseThan reports whether the alert has become critical, or one of its figures has doubled.
func (s seenAlert) worseThan(earlier seenAlert) bool {
	for i := range min(len(s.Figures), len(earlier.Figures)) {
		if s.Figures[i] >= 2*earlier.Figures[i] && s.Figures[i] > 0 {
			return true
		}
	}
	return s.Critical && !earlier.Critical
}

// A history is a channel's answered alerts, oldest first.
type history []seenAlert

func (h history) where(keep func(seenAlert) bool) history {
	return slices.DeleteFunc(slices.Clone(h), func(s seenAlert) bool { return !keep(s) })
}

func (h history) index(ts string) int {
	return slices.IndexFunc(h, func(s seenAlert) bool { return s.TS == ts })
}

func (h history) since(t time.Time) history {
	return h.where(func(s seenAlert) bool { return s.At.After(t) })
}

// pruned returns what still matters: the last window, and the investigations from before it.
func (h history) pruned(now time.Time) history {
	older := h.since(now.Add(-memory)).where(func(s seenAlert) bool { return now.Sub(s.At) >= window && s.investigated() })
	return append(older[max(0, len(older)-maxRemembered):], h.since(now.Add(-window))...)
}

// resolve marks the alerts whose titles fit that of a recovery best.
func (h history) resolve(title []string) {
	fit := func(s seenAlert) int {
		if n := shared(title, s.Title); n == len(title) || n == len(s.Title) {
			return n
		}
		return 0 // each has a word of its own, such as another host's name
	}
	best := (len(title) + 1) / 2
	for _, s := range h {
		best = max(best, fit(s))
	}
	for i, s := range h {
		if fit(s) == best {
			h[i].Resolved = true
		}
	}
}

// admit decides how a new alert is answered, and reports whether it is at all.
func (h history) admit(this seenAlert, perHour int) (_ seenAlert, answer bool) {
	recent := h.since(this.At.Add(-window))
	this.Relation, this.Earlier = h.relate(this)
	switch {
	case len(recent) >= maxAnswers:
		return this, false
	case this.linked():
		return this, this.Critical || len(recent.where(seenAlert.linked)) < maxLinks
	}
	this.OverCap = len(recent.where(seenAlert.investigated)) >= perHour
	if this.Critical {
		// Critical alerts have as many turns of the model again, and past those still get the findings.
		criticals := recent.where(func(s seenAlert) bool { return s.Critical && s.investigated() })
		this.OverCap = this.OverCap && len(criticals) >= perHour
		return this, true
	}
	told := slices.ContainsFunc(recent, func(s seenAlert) bool { return s.OverCap && !s.Critical })
	return this, !this.OverCap || !told
}

// relate finds the earlier alert whose thread has the findings that bear on this one.
func (h history) relate(this seenAlert) (_ relation, earlier string) {
	same := h.where(func(s seenAlert) bool { return s.Fingerprint == this.Fingerprint && (!s.OverCap || s.Critical) })
	if len(same) == 0 {
		if lead, ok := h.stormOf(this); ok {
			return inStorm, lead.TS
		}
		return "", ""
	}
	// Figures are compared with those that were last looked at, or they could creep up unnoticed.
	looked := same.where(func(s seenAlert) bool { return s.Relation != repeated })
	last := same[0]
	if len(looked) > 0 {
		last = looked[len(looked)-1]
	}
	earlier = last.TS
	if last.linked() {
		earlier = last.Earlier
	}
	switch latest := same[len(same)-1]; {
	case latest.Resolved || this.At.Sub(last.At) >= window || last.Relation == repeated:
		// Most alerts of a storm have fired before. Only an investigation made since then covers their return.
		if lead, ok := h.since(latest.At).stormOf(this); ok {
			return inStorm, lead.TS
		}
		return returned, earlier
	case this.worseThan(last) || this.Cause != "" && this.Cause != last.Cause:
		return escalated, earlier
	}
	return repeated, earlier
}

// stormOf returns the investigation that covers a new alert. That of a warning does not cover a critical one.
func (h history) stormOf(this seenAlert) (lead seenAlert, found bool) {
	inBurst := len(h.since(this.At.Add(-burstWithin))) >= burstSize
	for _, s := range h {
		if !s.investigated() || s.Resolved || this.Critical && !s.Critical {
			continue
		}
		age := this.At.Sub(s.At)
		alike := 2*shared(this.Title, s.Title) > max(len(this.Title), len(s.Title))
		switch {
		case this.Cause != "":
			found = this.Cause == s.Cause && age < sameCauseWithin
		case alike:
			found = age < alikeWithin
		default:
			found = inBurst && age < burstWithin && !this.Critical
		}
		if found {
			return s, true
		}
	}
	return seenAlert{}, false
}
