package skills

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/text/extract"
)

const maxPageBytes = 24 << 10

type loadInput struct {
	Name string `json:"skill_name"`
}

type readInput struct {
	loadInput
	Path string `json:"path" jsonschema:"path within the skill, such as references/api.md; a folder lists its files"`
	extract.Query
}

type searchInput struct {
	Query string `json:"query" jsonschema:"a few words about the job; most skills are described in English"`
}

// Tools returns load_skill and read_skill_file, with search_skills if the prompt
// cannot list every skill. It returns none if there is no skill to use.
func (s *Session) Tools() []agent.Tool {
	if s.Prompt == "" {
		return nil
	}
	tools := []agent.Tool{
		agent.NewTool("load_skill", agent.InThread, "Load a skill's instructions and the list of its files.", s.load),
		agent.NewTool("read_skill_file", agent.InThread, "Read or search one of a skill's files.", s.read),
	}
	if s.listsAll() {
		return tools
	}
	return append(tools, agent.NewTool("search_skills", agent.InThread, "Find skills that are not listed in the prompt.", s.search))
}

func (s *Session) load(ctx context.Context, in loadInput) (agent.Result, error) {
	skill, err := s.usable(in.Name)
	if err != nil {
		return agent.Result{}, err
	}
	text, err := s.instructions(ctx, skill.Name)
	if err != nil {
		return agent.Result{}, err
	}
	return agent.Result{Text: text}, s.keep(ctx, skill.Name)
}

func (s *Session) read(ctx context.Context, in readInput) (agent.Result, error) {
	skill, err := s.usable(in.Name)
	if err != nil {
		return agent.Result{}, err
	}
	text, err := s.text(ctx, skill, withinSkill(in.Path, skill.Name))
	if err != nil {
		return agent.Result{}, err
	}
	return agent.Result{Text: in.Apply(withFolder(text, skill.Name), min(s.turn.ContextTokens/2, maxPageBytes))}, nil
}

// text returns one of a skill's files as text, or the list of a folder's files.
func (set *Set) text(ctx context.Context, skill Skill, file string) (string, error) {
	c, err := set.Content(ctx, skill.Name)
	if err != nil || IsMain(file) {
		return c.Body, err
	}
	if !slices.Contains(c.Files, file) {
		inside := slices.DeleteFunc(slices.Clone(c.Files), func(f string) bool { return file != "." && !strings.HasPrefix(f, file+"/") })
		if len(inside) == 0 {
			return "", fmt.Errorf("%s has no file %q; the path . lists its files", skill.Name, file)
		}
		return strings.Join(inside, "\n"), nil
	}
	files, err := set.open(ctx, skill)
	if err != nil {
		return "", err
	}
	data, err := fs.ReadFile(files, file)
	if err != nil {
		return "", err
	}
	content, err := extract.Read(ctx, file, data)
	return content.WithoutPictures().String(), err
}

func (s *Session) search(_ context.Context, in searchInput) (agent.Result, error) {
	var text string
	for _, skill := range s.suggest(in.Query) {
		text += skill.line
	}
	return agent.Result{Text: cmp.Or(text, "No skill matches. Try other words, or carry on without one.")}, nil
}
