package skills

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/weft/weft/internal/sandbox"
)

// Folder is the folder of a script's that holds the loaded skills, each under its name.
const Folder = "skills"

// folderVariables are how skills written for other agents name their own folder.
var folderVariables = []string{"${CLAUDE_SKILL_DIR}", "$CLAUDE_SKILL_DIR", "{baseDir}"}

// withFolder puts a skill's folder in place of the variables that stand for it.
func withFolder(text, name string) string {
	for _, variable := range folderVariables {
		text = strings.ReplaceAll(text, variable, path.Join(Folder, name))
	}
	return text
}

// withinSkill returns a path from the skill's top, whether or not it was written to start with the skill's folder.
func withinSkill(file, name string) string {
	file = path.Clean(withFolder(file, name))
	if inside, found := strings.CutPrefix(file+"/", path.Join(Folder, name)+"/"); found {
		return path.Clean(inside)
	}
	return file
}

// LoadedNames lists the skills that are loaded and may still be used, newest first.
func (s *Session) LoadedNames() (names []string) {
	for _, name := range slices.Backward(s.loaded) {
		if _, err := s.usable(name); err == nil {
			names = append(names, name)
		}
	}
	return names
}

// Files returns all of a skill's files, with paths from its top.
func (set *Set) Files(ctx context.Context, name string) ([]sandbox.File, error) {
	skill, err := set.Find(name)
	if err != nil {
		return nil, err
	}
	folder, err := set.open(ctx, skill)
	if err != nil {
		return nil, err
	}
	return readFiles(folder)
}

func readFiles(folder fs.FS) (files []sandbox.File, _ error) {
	room := int64(maxSkillBytes) // nothing has checked the size of a skill in CONFIG_DIR
	for _, file := range append(resources(folder), MainFile) {
		info, err := fs.Stat(folder, file)
		if errors.Is(err, fs.ErrNotExist) {
			continue // its SKILL.md is spelled another way
		}
		if err != nil {
			return nil, err
		}
		room -= info.Size()
		if room < 0 {
			return nil, msgSkillTooLarge.Err(maxSkillBytes >> 20)
		}
		data, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		files = append(files, sandbox.File{Path: file, Data: data})
	}
	return files, nil
}

// CannotRunScripts returns why not, or nil if they can be run.
func (c *Catalog) CannotRunScripts() error {
	_, err := c.inventory()
	return err
}

// Missing names what a skill's scripts import that is not installed. It names nothing where no script can run.
func (c *Catalog) Missing(files []sandbox.File) []string {
	inventory, err := c.inventory()
	if err != nil {
		return nil
	}
	return inventory.Missing(files)
}

func (c *Catalog) inventory() (sandbox.Inventory, error) {
	if c.Inventory == nil {
		return sandbox.Inventory{}, msgNoSandbox.Err()
	}
	return c.Inventory()
}

// MissingFrom is Missing for a skill that is about to be installed.
func (c *Catalog) MissingFrom(p Pack) []string {
	if !p.Scripts {
		return nil
	}
	folder, err := p.Open()
	if err != nil {
		return nil // installing it reports that
	}
	files, _ := readFiles(folder)
	return c.Missing(files)
}

// needsScripts reports whether a skill is of no use unless scripts can run. Only of a built-in one is that known.
func (s Skill) needsScripts() bool { return s.Kind == Builtin && s.Scripts }

// ofUse returns the skills less those that could not work here.
func (s *Session) ofUse(skills []*Skill) []*Skill {
	if s.runsScripts {
		return skills
	}
	return slices.DeleteFunc(slices.Clone(skills), (*Skill).needsScripts)
}
