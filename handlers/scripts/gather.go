package scripts

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/weft/weft/handlers"
	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/memory"
	"github.com/weft/weft/internal/sandbox"
	"github.com/weft/weft/skills"
)

// maxSharedFiles bounds the calls to Slack before a run.
const maxSharedFiles = 50

// A layout is the working folder that a run starts with. What is added first has first right to a path.
type layout struct {
	files []sandbox.File
	notes []string // for the model, on what is not where it would look

	room  int             // in bytes
	isDir map[string]bool // of every path that is taken
}

// gather lays out a run's folder. The caller must call release when it is done with the files.
func (f feature) gather(ctx context.Context, r *handlers.Request, kept *folder, script string) (*layout, func(), error) {
	size := int64(kept.now.size())
	for _, file := range kept.shared {
		size += file.Size
	}
	const copies = 2 // one is sent to the runner, or written to a folder in memory
	release, err := memory.Children.Reserve(ctx, copies*min(size, sandbox.MaxInputBytes))
	if err != nil {
		return nil, nil, err
	}
	l := &layout{room: sandbox.MaxInputBytes - len(script), isDir: map[string]bool{}}
	err = l.addKept(ctx, kept)
	if err == nil {
		err = f.addSkills(ctx, r, l, script)
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	f.addShared(ctx, r, l, kept.shared)
	return l, release, nil
}

func (l *layout) addKept(ctx context.Context, kept *folder) error {
	files, expired, err := kept.read(ctx)
	for _, file := range files {
		l.add(file.Path, file.Data)
	}
	l.notes = append(l.notes, note("Written by earlier runs, but expired", expired)...)
	return err
}

// skillPath takes every character that skills.Slug keeps.
var skillPath = regexp.MustCompile(`\b` + skills.Folder + `/([\pL\pN\pM._-]+)`)

// addSkills adds the thread's loaded skills, and those whose folder the script names. No thread
// records an expert's own skills, or the ones that a scheduled run has loaded.
func (f feature) addSkills(ctx context.Context, r *handlers.Request, l *layout, script string) error {
	turn := skills.Turn{Thread: r.ThreadID()}
	for _, match := range skillPath.FindAllStringSubmatch(script, -1) {
		turn.Always = append(turn.Always, match[1])
	}
	session, err := f.Skills.Session(ctx, turn)
	if err != nil {
		return err
	}
	for _, name := range session.LoadedNames() {
		files, err := session.Files(ctx, name)
		if err != nil && !i18n.IsUserError(err) {
			return err
		}
		if err == nil && sizeOf(files) > l.room {
			err = errNoRoom
		}
		if err != nil {
			l.leaveOut(path.Join(skills.Folder, name), err)
			continue
		}
		for _, file := range files {
			l.add(path.Join(skills.Folder, name, file.Path), file.Data)
		}
	}
	return nil
}

var errNoRoom = fmt.Errorf("it would pass the input limit of %d MB", sandbox.MaxInputBytes>>20)

// addShared adds the thread's files. One that cannot be had is named, since the script may not need it.
func (f feature) addShared(ctx context.Context, r *handlers.Request, l *layout, shared []sharedFile) {
	var changed, renamed, pastLimit []string
	for i, file := range shared {
		switch {
		case !l.isFree(file.path):
			// A later turn, such as a Retry, has not seen the run that changed it, and would take it for the original.
			if !file.own {
				changed = append(changed, file.path)
			}
			continue
		case i >= maxSharedFiles:
			pastLimit = append(pastLimit, file.path)
			continue
		case file.Size > int64(l.room):
			l.leaveOut(file.path, errNoRoom)
			continue
		}
		data, err := f.download(ctx, r, file.File, l.room)
		if err != nil {
			l.leaveOut(file.path, err)
			continue
		}
		l.add(file.path, data)
		if file.path != file.Name {
			renamed = append(renamed, file.path)
		}
	}
	l.notes = slices.Concat(l.notes,
		note("Shared files that an earlier run had changed; delete one, and the next run has it as shared", changed),
		note("Shared files that have another name here", renamed),
		note(fmt.Sprintf("Not in the folder, which holds the newest %d shared files", maxSharedFiles), pastLimit))
}

func (l *layout) leaveOut(name string, why error) {
	l.notes = append(l.notes, fmt.Sprintf("Not in the folder: %q: %v", name, why))
}

// isFree reports whether nothing has the path, and no file stands where it needs a folder.
func (l *layout) isFree(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if isDir, taken := l.isDir[dir]; taken && !isDir {
			return false
		}
	}
	_, taken := l.isDir[name]
	return !taken
}

func (l *layout) add(name string, data []byte) {
	if !l.isFree(name) {
		return
	}
	l.isDir[name] = false
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		l.isDir[dir] = true
	}
	l.files = append(l.files, sandbox.File{Path: name, Data: data})
	l.room -= len(data)
}

func sizeOf(files []sandbox.File) (bytes int) {
	for _, file := range files {
		bytes += len(file.Data)
	}
	return bytes
}
