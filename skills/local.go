package skills

import (
	"embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weft/weft/internal/configdir"
)

//go:embed builtin
var builtin embed.FS

// localLayout leaves room for three levels of categories, as in skills/office/forms/tax/pdf/SKILL.md.
var localLayout = configdir.Layout{Name: configdir.Skills, Depth: 5, Match: IsMain, ByFolder: true}

// local holds the built-in skills, with those of CONFIG_DIR added or in their place.
type local struct {
	byName   map[string]Skill
	problems []configdir.Problem
}

// confined is a folder on disk whose links may not lead out of it.
type confined string

func (c confined) Open(name string) (fs.File, error) { return os.OpenInRoot(string(c), name) }

func readLocal(entries []configdir.Entry, err error) *local {
	l := &local{byName: map[string]Skill{}}
	l.note(configdir.Skills, err)
	folders, _ := builtin.ReadDir("builtin") // embedded, so it is there
	for _, folder := range folders {
		l.note(folder.Name(), l.addBuiltin(folder.Name()))
	}
	for _, entry := range entries {
		switch {
		case !IsMain(path.Base(entry.Name)):
			l.note(entry.Path, msgSkillNoMain.Err())
		case path.Dir(entry.Name) == ".":
			l.note(entry.Path, msgSkillNeedsFolder.Err())
		default:
			folder := filepath.Dir(entry.Path)
			l.note(folder, l.addConfigured(folder))
		}
	}
	return l
}

func (l *local) note(where string, err error) {
	if err != nil {
		l.problems = append(l.problems, configdir.Problem{Path: where, Err: err})
	}
}

func (l *local) addBuiltin(name string) error {
	files, _ := fs.Sub(builtin, path.Join("builtin", name)) // the path is valid
	s, err := readFolder(files, name)
	if err != nil {
		return err
	}
	s.Name, s.Kind, s.Rules = name, Builtin, s.Manual
	l.byName[s.Name] = s
	return nil
}

func (l *local) addConfigured(folder string) error {
	s, err := readFolder(confined(folder), filepath.Base(folder))
	if err != nil {
		return err
	}
	if name := Slug(filepath.Base(folder)); l.byName[name].Kind == Builtin {
		s.Name = name // a replacement, whatever its front matter calls it
	}
	if l.byName[s.Name].Kind == Local {
		return MsgNameTaken.Err(s.Name)
	}
	s.Kind, s.Rules = Local, l.byName[s.Name].Rules
	l.byName[s.Name] = s
	return nil
}

func readFolder(files fs.FS, folder string) (Skill, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return Skill{}, err
	}
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return IsMain(e.Name()) })
	if i < 0 {
		return Skill{}, msgSkillNoMain.Err()
	}
	data, err := fs.ReadFile(files, entries[i].Name())
	if err != nil {
		return Skill{}, err
	}
	s, body, err := Parse(data, folder)
	s.files, s.body = files, body
	s.Scripts = slices.ContainsFunc(resources(files), isScript)
	return s, err
}

// IsMain reports whether a file's name is SKILL.md, in any letter case.
func IsMain(name string) bool { return strings.EqualFold(name, MainFile) }
