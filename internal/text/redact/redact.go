// Package redact hides secrets in text that is on its way to a model, a thread or a log.
//
// A secret is known in one of three ways: the caller names it, it has the shape
// of a credential, or it is the value of a name such as DB_PASS. Everything else
// stays as it is, but for a terminal's colours, since a blanked page token or error
// message misleads the model.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// minKnownLength keeps a password such as "admin" from blanking ordinary words.
const minKnownLength = 6

var colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*m`) })

// Secrets hides the known secrets in text, and whatever else looks like one.
func Secrets(text string, known ...string) string {
	text = colour().ReplaceAllString(text, "") // it may stand between a name and its value
	// Longest first, or a secret that contains another would leave its rest behind.
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, secret := range slices.SortedFunc(slices.Values(known), longestFirst) {
		if len(secret) >= minKnownLength {
			text = strings.ReplaceAll(text, secret, Mark)
		}
	}
	lower := strings.ToLower(text)
	for _, s := range shapes() {
		if slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = s.pattern.ReplaceAllString(text, "${1}"+Mark+"${2}")
		}
	}
	return hideValues(hideSecretData(text))
}

// A shape matches a credential by its look. What the pattern's first two groups
// match is kept, before and after the mark.
type shape struct {
	pattern *regexp.Regexp
	hints   []string // in lower case; text without any of them is spared the slower pattern
}

var shapes = sync.OnceValue(func() []shape {
	of := func(pattern string, hints ...string) shape { return shape{regexp.MustCompile(pattern), hints} }
	const token = `[\w.~+/=-]`
	return []shape{
		of(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$)`, "private key"),
		of(`\b(?:xox[a-z](?:\.xox[a-z])?|xapp)-[\w-]{8,}`, "xox", "xapp-"),
		of(`\bsk-(?:[\w-]{20,}|[\w-]*\*{3,}\w*)|\b[sr]k_live_\w{10,}`, "sk-", "k_live_"),
		of(`\b(?:gh[pousr]_|github_pat_)\w{20,}|\bglpat-[\w-]{16,}`,
			"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"),
		of(`\b(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,})`, "akia", "asia", "aiza"),
		of(`\b(?:npm|ntn)_[A-Za-z0-9]{30,}|\bhvs\.[\w-]{24,}`, "npm_", "ntn_", "hvs."),
		of(`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, "eyj"), // a JSON Web Token
		of(`\b\w+\*{4,}\w+`, "****"),                   // model providers echo a key with its middle starred out
		of(`(hooks\.slack\.com/)[\w/]+`, "hooks.slack.com"),
		of(`(://[^\s:/@"]*:)[^\s/"]+(@)`, "@"),
		of(`(://[\w.%-]*:)\d*[^\s/"\d][^\s"@]*(@)`, "@"), // a password with a slash, after what cannot be a port
		of(`(://)\w{20,}(@)`, "@"),                       // a token in place of a user's name
		of(`(\w:)[^\s:"]+(@tcp\()`, "@tcp("),
		of(`(\bmysql\w* (?:[^\n]*? )?-p)\S+`, "mysql"),
		of(`("value": *")[^"]+(",\s*"domain":)`, `"domain":`), // a cookie, as browsers list it
		of(`(?i)(\bbearer\s+)(?:`+token+`{20,}|[a-z]*[\d_]`+token+`{4,}|`+token+`{4,}\d`+token+`*)`, "bearer"),
		of(`(?i)(authorization[\\"':=\[\s]+(?:basic|bearer|token|apikey)\s+)`+token+`{6,}`, "authorization"),
		// A key with no scheme, or with one of its maker's own.
		of(`(?i)(authorization[\\"']*[:=][\\"'\[ ]*(?:[a-z-]+ )?)(?:`+token+`{12,}\d`+token+`*|`+token+`*\d`+token+`{16,})`, "authorization"),
		of(`(?i)(\s--(?:[a-z-]*-)?(?:password|requirepass|api-?key) +["']?)[^\s"'<$-][^\s"']*`, " --"),
		of(`(\bcurl\b[^\n]*? (?:-u|--user) +["']?[^\s:]+:)[^\s"']+`, "curl"),
		of(`(\bcurl\b[^\n]*? (?:-b|--cookie) +["'])[^\n"'=]+=[^\n"']+`, "curl"),
		of(`(?i)(<\w*(?:password|secret|apikey)>)[^<\n]+(</)`, "</"),
		of(`((?:密码|口令|密钥)[ \t]*[:：=][ \t]*)[!-~]{4,}`, "密码", "口令", "密钥"),
	}
})
