package search

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/weft/weft/internal/i18n"
)

// coverage says what a search has read and what it has not. It says the same of
// the channels that the audience may not read whether there are any or not.
func coverage(stretches []stretch, q question, indexed bool) string {
	var read, missed []string
	unreadThreads := 0
	for _, st := range stretches {
		unreadThreads += len(unread(st.threads))
		switch name := label(st.channel); {
		case !st.read:
			missed = append(missed, name)
		case st.cutAt != "":
			read = append(read, name+" (only threads begun since "+clock(st.cutAt)+")")
		default:
			read = append(read, name)
		}
	}

	var b strings.Builder
	if indexed {
		when := "at any date"
		if q.From != "" || q.To != "" {
			when = "between the dates given"
		}
		fmt.Fprintf(&b, "[Searched all public channels with Slack's own search, %s.]\n", when)
	}
	if len(read) > 0 {
		fmt.Fprintf(&b, "[Searched, %s: %s.]\n", q.period, strings.Join(read, ", "))
	}
	if unreadThreads > 0 {
		missed = append(missed, fmt.Sprintf("the replies in %d less likely threads", unreadThreads))
	}
	if len(missed) > 0 {
		fmt.Fprintf(&b, "[Not searched yet: %s. Searching again reads more.]\n", strings.Join(missed, ", "))
	}
	b.WriteString("[Nothing else was searched. If the answer may be elsewhere, tell the asker what was covered.]")
	return b.String()
}

// otherLanguage warns of messages that have no chance to match, since the query has none of their letters.
func otherLanguage(all []candidate, query string) string {
	uses := func(script *unicode.RangeTable) bool {
		return strings.ContainsFunc(query, func(r rune) bool { return unicode.Is(script, r) })
	}
	anyIn := func(lang i18n.Lang) bool {
		return slices.ContainsFunc(all, func(c candidate) bool { return i18n.Detect(words(c.Message)) == lang })
	}
	const note = "\n[Some messages are in %[1]s. Unless you have the answer, search with %[1]s words once.]"
	switch {
	case uses(unicode.Latin) && !uses(unicode.Han) && anyIn(i18n.Chinese):
		return fmt.Sprintf(note, "Chinese")
	case uses(unicode.Han) && !uses(unicode.Latin) && anyIn(i18n.English):
		return fmt.Sprintf(note, "English")
	}
	return ""
}
