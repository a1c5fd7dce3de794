// Package metrics counts what one replica does, for /metrics and for the qa
// expert. No label ever holds a person, a channel or message text.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Metrics are the counters of one running bot.
type Metrics struct {
	Registry *prometheus.Registry

	Turns         *prometheus.CounterVec // by outcome: done, failed, stopped, retried
	TurnSeconds   prometheus.Histogram
	FirstWords    prometheus.Histogram
	Tokens        *prometheus.CounterVec // by direction: input, output
	ModelErrors   prometheus.Counter
	SlackRefusals *prometheus.CounterVec // by method
	SlackErrors   *prometheus.CounterVec // by method
	Unsaved       prometheus.Counter
	Sockets       prometheus.Gauge
	AppSockets    prometheus.Gauge
}

// New returns zeroed counters in a registry of their own.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	f := promauto.With(registry)
	counter := func(name, help string) prometheus.Counter {
		return f.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	counters := func(name, help, label string) *prometheus.CounterVec {
		return f.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	}
	gauge := func(name, help string) prometheus.Gauge {
		return f.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	seconds := func(name, help string) prometheus.Histogram {
		return f.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.125, 2, 12)})
	}
	m := &Metrics{
		Registry:      registry,
		Turns:         counters("weft_turns_total", "Turns, by how they ended.", "outcome"),
		TurnSeconds:   seconds("weft_turn_seconds", "Time from the start of a turn to its finished reply."),
		FirstWords:    seconds("weft_first_words_seconds", "Time from the start of a turn to the first words in Slack."),
		Tokens:        counters("weft_model_tokens_total", "Tokens sent to and written by the model.", "direction"),
		ModelErrors:   counter("weft_model_errors_total", "Model calls that failed after their retries."),
		SlackRefusals: counters("weft_slack_refusals_total", "Calls that Slack refused for their rate.", "method"),
		SlackErrors:   counters("weft_slack_errors_total", "Calls that Slack failed to answer.", "method"),
		Unsaved:       counter("weft_unsaved_events_total", "Events left unacknowledged because the store was down."),
		Sockets:       gauge("weft_sockets", "Open Socket Mode connections of this replica."),
		AppSockets:    gauge("weft_app_sockets", "Connections that Slack last counted for the whole app."),
	}
	// A series that first appears at 1 shows no increase, and an alert would miss it.
	for _, outcome := range []string{"done", "failed", "stopped", "retried"} {
		m.Turns.WithLabelValues(outcome)
	}
	return m
}
