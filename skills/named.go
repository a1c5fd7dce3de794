package skills

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A marker is a word that turns its neighbour into a skill's name. "use" does so
// only for a name that could not be an ordinary word.
var marker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\bskill\b|技能)|(?:^|\s)(\$)|(\bus(?:e|ing)\b|用)`)
})

// Named returns the skills that a request names outright, as in "use the pdf
// skill", "skill: pdf", "$pdf", "using brand-guidelines" or "用 pdf 技能".
func (set *Set) Named(text string) (found []string) {
	// Each marker is costly to try, and people ask before or after what they paste.
	const atEachEnd = 16
	markers := marker().FindAllStringSubmatchIndex(text, -1)
	if len(markers) > 2*atEachEnd {
		markers = slices.Delete(markers, atEachEnd, len(markers)-atEachEnd)
	}
	for _, m := range markers {
		isSkill, isUse := m[2] >= 0, m[6] >= 0
		var name string
		if isSkill {
			name = set.nameEnding([]rune(text[:m[0]]))
		}
		if name == "" {
			name = set.nameStarting([]rune(text[m[1]:]))
		}
		if name != "" && (!isUse || strings.Contains(name, "-")) && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	return found
}

// nameEnding returns the longest name with which text ends.
func (set *Set) nameEnding(text []rune) string {
	for i := max(len(text)-maxNameRunes, 0); i < len(text); i++ {
		if boundary(text, i) && set.nameable(text[i:]) {
			return Slug(string(text[i:]))
		}
	}
	return ""
}

// nameStarting returns the longest name with which text starts.
func (set *Set) nameStarting(text []rune) string {
	for i := min(len(text), maxNameRunes); i > 0; i-- {
		if boundary(text, i) && set.nameable(text[:i]) {
			return Slug(string(text[:i]))
		}
	}
	return ""
}

func (set *Set) nameable(text []rune) bool {
	s, ok := set.byName[Slug(string(text))]
	return ok && !s.Disabled && !s.Rules
}

// boundary reports whether a name may start or end before text[i].
func boundary(text []rune, i int) bool {
	inWord := func(r rune) bool {
		return r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Digit) && !unicode.Is(unicode.Han, r)
	}
	return i == 0 || i == len(text) || !inWord(text[i-1]) || !inWord(text[i])
}
