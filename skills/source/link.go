// Package source turns the links that people paste into trees of files: it
// parses them, downloads one archive for each repository and ref from trusted
// hosts only, and unpacks it into a temporary file within fixed limits.
package source

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

// A Kind says how a link is fetched.
type Kind string

// The kinds of link. Parse never returns Disk or Shared, so no text can make
// weft read its own disk.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
	Gitea  Kind = "gitea" // and Forgejo
	Web    Kind = "web"   // an archive or a Markdown file at any address
	Disk   Kind = "disk"
	Shared Kind = "shared" // a file that the caller opens
)

// A Link is a place that may hold skills.
type Link struct {
	Kind    Kind   `json:"kind,omitempty"`
	Address string `json:"address,omitempty"` // of the git host, or of the file
	Name    string `json:"name,omitempty"`    // of the repository with its owner, or of the file
	Ref     string `json:"ref,omitempty"`     // empty for the default branch
	Path    string `json:"path,omitempty"`
	// Unsplit means that Path starts with the ref. A branch's name may hold
	// slashes, so only the host can tell where it ends.
	Unsplit bool `json:"unsplit,omitempty"`
	// Pinned means that the link asks for one version, not for the latest.
	Pinned bool `json:"pinned,omitempty"`

	// Opening a link sets Commit, or else Digest. Opened again, it gives the same files or an error.
	Commit string `json:"commit,omitempty"`
	Digest string `json:"digest,omitempty"`
}

// OnDisk returns a link to a local folder, archive or Markdown file.
func OnDisk(name string) (Link, error) {
	abs, err := filepath.Abs(name)
	return Link{Kind: Disk, Address: abs, Name: filepath.Base(abs)}, err
}

// IsRepository reports whether the link is to a git host.
func (l Link) IsRepository() bool { return l.Kind == GitHub || l.Kind == GitLab || l.Kind == Gitea }

// Place identifies the repository or file, whatever the ref and path.
func (l Link) Place() string {
	switch {
	case l.IsRepository():
		return strings.ToLower(l.Address + "/" + l.Name)
	case l.Kind == Shared:
		return l.Name // each upload has a new address
	case l.Kind == Web:
		place, _, _ := strings.Cut(l.Address, "?") // a query may hold a signature
		return place
	}
	return l.Address
}

// Owner returns who publishes the link's skills, as far as the link tells.
func (l Link) Owner() string {
	if l.IsRepository() {
		owner, _, _ := strings.Cut(l.Name, "/")
		return owner
	}
	return stem(l.Name)
}

// String returns an address that a browser opens, or a file's name. It holds no secret.
func (l Link) String() string {
	if !l.IsRepository() {
		return l.Place()
	}
	repository := l.Address + "/" + l.Name
	if l.Ref == "" && l.Path == "" {
		return repository
	}
	tail := l.Path
	if !l.Unsplit {
		tail = path.Join(cmp.Or(l.Ref, "HEAD"), l.Path)
	}
	switch l.Kind {
	case GitLab:
		return repository + "/-/tree/" + escape(tail)
	case Gitea:
		return repository + "/src/" + escape(tail)
	}
	return repository + "/tree/" + escape(tail)
}

// Latest returns the link without the version that it was opened at.
func (l Link) Latest() Link {
	l.Commit, l.Digest = "", ""
	return l
}

func escape(p string) string { return (&url.URL{Path: p}).EscapedPath() }

// IsArchive reports whether a file's name is that of an archive.
func IsArchive(name string) bool {
	_, ok := cutArchive(name)
	return ok
}

// cutArchive returns a file's name without its extension if that is an archive's.
func cutArchive(name string) (string, bool) {
	for _, ext := range []string{".tar.gz", ".tgz", ".tar", ".zip", ".skill"} {
		if n := len(name) - len(ext); n > 0 && strings.EqualFold(name[n:], ext) {
			return name[:n], true
		}
	}
	return name, false
}

// IsMarkdown reports whether a file's name is that of a Markdown file.
func IsMarkdown(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".md" || ext == ".markdown"
}

func stem(name string) string {
	if IsMarkdown(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	name, _ = cutArchive(name)
	return name
}
