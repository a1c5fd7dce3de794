package links

import (
	"regexp"
	"slices"
	"strings"

	"github.com/weft/weft/bot"
)

var (
	addresses = regexp.MustCompile(`https?://[!#-;=?-_a-~]+`) // ASCII without spaces, quotes or angle brackets
	// An address begins after what cannot be part of one, and ends where only
	// punctuation is left of its word.
	opening = regexp.MustCompile("(^|[^!-~]|[(\\[<\"'`*,;:])$")
	closing = regexp.MustCompile("^(\\)|\\]\\(|[.,;:!?\\]>\"'`*_~]*($|[^!-~]))")
)

// Unpasted returns the web addresses in text that no person has written in the thread.
func Unpasted(t *bot.Turn, text string) []string {
	found := addresses.FindAllString(text, -1)
	return slices.DeleteFunc(found, func(address string) bool {
		return pasted(t, address) || pasted(t, strings.TrimRight(address, ".,;:!?)]'*_"))
	})
}

// pasted reports whether a person wrote the address, whole, in the thread. A
// model that could open any other could be talked into putting secrets in it.
func pasted(t *bot.Turn, address string) bool {
	return slices.ContainsFunc(slices.Concat(t.Said, t.Thread.Messages), func(m bot.Message) bool {
		// A model wrote a schedule's request, which has no timestamp. Only what Unpasted looks for in it counts.
		vetted := m.TS != "" || addresses.FindString(address) == address && strings.Contains(m.Text, address)
		return vetted && m.UserID != "" && !m.Bot && !m.Own && written(m.Text, address)
	})
}

// written reports whether text holds the address, perhaps without its scheme.
func written(text, address string) bool {
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme != "http" && scheme != "https" || rest == "" {
		return false
	}
	for from := 0; ; {
		i := strings.Index(text[from:], rest)
		if i < 0 {
			return false
		}
		before := text[:from+i]
		before, after := strings.TrimSuffix(before, scheme+"://"), text[from+i+len(rest):]
		if opening.MatchString(before[max(len(before)-1, 0):]) && closing.MatchString(after) {
			return true
		}
		from += i + 1
	}
}
