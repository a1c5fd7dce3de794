package alerts

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weft/weft/bot"
)

var (
	// resolved is a label that stands apart, unlike the first word of "Recovered panic in checkout".
	resolved = regexp.MustCompile(`(?i)^(:[\w+-]+:|[^\pL])*` +
		`((resolved|recovered|ok)[.-]?($|\n| *[^ \pL\pN._-]| [.-])|已恢复|恢复通知)`)
	// readings are what differs between repeats of one alert: labelled links, queries, times and measurements,
	// which Grafana writes as B=22.
	readings = regexp.MustCompile(`\]\(https?://\S+|\?\S+=\S*|\d{4}-\d\d-\d\d[T ][\d:.]+\S*|\s\d\d?:\d\d(:\d\d)?\b|` +
		`(?i:firing|resolved):\d+|\b[A-Z]=\d+(\.\d+)?(e[+-]\d+)?|` +
		`(^|[\s=:(])(\d+(\.\d+)?(%|(ms|s|m|h|[KMGT]i?B)\b)|\d+\.\d+(e[+-]\d+)?($|[\s,;)]))`)

	critical = regexp.MustCompile(`(?i)(^|[^\pL\pN-])(critical|crit|fatal|emergency|p[01]|sev-?[01])\b|` +
		`severity\W+page\b|严重|紧急`)
	// labels tell an alert's state or severity, and not what it is about.
	labels = regexp.MustCompile(`(?i):[\w+-]+:|\b(firing|alerting|triggered|resolved|recovered|ok|` +
		`critical|crit|warning|warn|info|p[0-4]|sev-?[0-4])\b|已恢复|恢复通知|严重|紧急|警告|告警`)

	// measurement is a number with a unit, one that is called a value or a letter, or one with a fraction.
	measurement = regexp.MustCompile(`(?i)(?:^|[\s=:(])(\d+(?:\.\d+)?) ?(%|ms\b|s\b)|(?:value\W{1,4}|\b(?-i:[A-Z])=)(\d+(?:\.\d+)?)|` +
		`[\s=:(](\d+\.\d+(?:e[+-]\d+)?)(?:$|[\s,;)])`)
	// lessIsWorse marks an alert whose measurements fall as things get worse.
	lessIsWorse = regexp.MustCompile(`(?i)\b(free|available|availability|remaining|left|success)\b|剩余|可用|成功率`)

	word = regexp.MustCompile(`\p{Han}|[\p{Latin}\p{Cyrillic}\pN]([\p{Latin}\p{Cyrillic}\pN_.-]*[\p{Latin}\p{Cyrillic}\pN])?`)
)

// subject is what an alert says, without what changes while it fires.
// Whole numbers stay in it, since they may name a host or a status.
func subject(text string) string {
	return labels.ReplaceAllString(readings.ReplaceAllString(text, " "), " ")
}

// fingerprint is the same for repeats of an alert, whatever their severity.
func fingerprint(text string) string { return bot.Digest(word.FindAllString(subject(text), -1)...) }

// titleWords returns a short digest of each word of an alert's first line, so that
// alerts can be compared while their text is not kept.
func titleWords(text string) (digests []string) {
	const maxWords, digestLength = 24, 6
	for line := range strings.Lines(strings.ToLower(subject(text))) {
		for _, w := range word.FindAllString(line, maxWords) {
			digests = append(digests, bot.Digest(w)[:digestLength])
		}
		if digests != nil {
			break
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(digests)))
}

// shared counts the words that two titles have in common.
func shared(a, b []string) (n int) {
	for _, w := range a {
		if slices.Contains(b, w) {
			n++
		}
	}
	return n
}

// measurements returns an alert's figures in order, with times in seconds, and inverted if less is worse.
func measurements(text string) (figures []float64) {
	const most = 8
	for _, m := range measurement.FindAllStringSubmatch(text, most) {
		figure, _ := strconv.ParseFloat(m[1]+m[3]+m[4], 64)
		figure = min(figure, 1e30) // JSON has no infinity
		if strings.EqualFold(m[2], "ms") {
			figure /= 1000
		}
		if lessIsWorse.MatchString(text) {
			figure = 1 / max(figure, 1e-9)
		}
		figures = append(figures, figure)
	}
	return figures
}
