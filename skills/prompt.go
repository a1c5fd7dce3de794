package skills

import (
	"context"
	_ "embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/i18n"
)

//go:embed prompt.md
var preamble string

const (
	maxListTokens  = 3000
	maxBodyTokens  = 16_000
	maxListedRunes = 600 // of a description
	maxListedFiles = 100
	maxSuggested   = 8
	maxQueryRunes  = 500
)

// What the prompt says besides the preamble.
const (
	notePartial = "These are %d of %d skills. If none fits and the job may have one, call search_skills.\n"
	noteLoaded  = "\nThese skills are already loaded. Follow them where they apply.\n"
	noteDropped = "\nThe skill %s was loaded earlier; load it again if you need it.\n"
	noteCut     = "\n[The instructions continue: read_skill_file with path SKILL.md and line %d.]"
	noteFiles   = "\n\nFiles, to read with read_skill_file:\n"
	noteFolder  = "\nIn run_script these files are in %s/. Without that tool, never claim to have run one."
	noteScripts = "\nScripts cannot be run here. Read one to learn what it does, use your own tools instead, and never claim to have run it."
)

// prompt lists the skills on offer, followed by the loaded ones, newest first
// for as long as they fit.
func (s *Session) prompt(ctx context.Context) (string, error) {
	var loaded strings.Builder
	room := s.turn.ContextTokens / 4
	for _, name := range s.LoadedNames() {
		text, err := s.instructions(ctx, name)
		if i18n.IsUserError(err) {
			continue
		}
		if err != nil {
			return "", err
		}
		if room -= agent.Tokens(text); room < 0 {
			text = fmt.Sprintf(noteDropped, name)
		}
		loaded.WriteString(text)
	}
	switch {
	case loaded.Len() > 0:
		s.Loaded = noteLoaded + loaded.String()
		return preamble + s.listing() + s.Loaded, nil
	case len(s.offered) > 0:
		return preamble + s.listing(), nil
	}
	return "", nil
}

func (s *Session) listBudget() int { return min(s.turn.ContextTokens/40, maxListTokens) }

func (s *Session) listsAll() bool { return s.tokens <= s.listBudget() }

// listing shows every skill on offer if they fit the budget. Otherwise it shows
// a few, so that a huge catalog costs less than a middling one.
func (s *Session) listing() string {
	budget, offered := s.listBudget(), s.ofUse(s.offered)
	if s.listsAll() {
		text, _ := list(offered, budget)
		return text
	}
	few := s.suggest(s.turn.Text)
	for _, skill := range offered {
		if skill.Kind == Installed {
			break
		}
		if !slices.Contains(few, skill) {
			few = append(few, skill)
		}
	}
	text, n := list(few, budget)
	return text + fmt.Sprintf(notePartial, n, len(offered))
}

// suggest returns the skills on offer that best match a request.
func (s *Session) suggest(request string) []*Skill {
	return s.ofUse(s.searchOffered().Search(oneLine(request, maxQueryRunes), maxSuggested))
}

// list gives a line to each of the first n skills, as many as fit the budget.
func list(skills []*Skill, tokens int) (text string, n int) {
	var b strings.Builder
	for _, s := range skills {
		if tokens -= agent.Tokens(s.line); tokens < 0 {
			break
		}
		b.WriteString(s.line)
		n++
	}
	return "<skills>\n" + b.String() + "</skills>\n", n
}

// listLine is how the model sees a skill that it has not loaded.
func listLine(s Skill) string {
	return "- " + s.Name + ": " + strings.ReplaceAll(oneLine(s.Description, maxListedRunes), "<", "&lt;") + "\n"
}

var skillTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(?i:(\s*/?\s*skills?[\s>]))`) })

// instructions returns a skill as the model reads it, in tags that it cannot close.
func (s *Session) instructions(ctx context.Context, name string) (string, error) {
	c, err := s.Content(ctx, name)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	room, n := min(s.turn.ContextTokens/8, maxBodyTokens), 0
	for line := range strings.Lines(withFolder(c.Body, name)) {
		n++
		if room -= agent.Tokens(line); room < 0 {
			fmt.Fprintf(&b, noteCut, n)
			break
		}
		b.WriteString(line)
	}
	if len(c.Files) > 0 {
		b.WriteString(noteFiles + strings.Join(c.Files[:min(len(c.Files), maxListedFiles)], "\n"))
	}
	if more := len(c.Files) - maxListedFiles; more > 0 {
		fmt.Fprintf(&b, "\n[%d more: read the path . to list them all.]", more)
	}
	switch {
	case s.runsScripts && len(c.Files) > 0:
		fmt.Fprintf(&b, noteFolder, path.Join(Folder, name))
	case c.HasScripts():
		b.WriteString(noteScripts)
	}
	return fmt.Sprintf("<skill name=\"%s\">\n%s\n</skill>\n", name, skillTag().ReplaceAllString(b.String(), "&lt;$1")), nil
}
