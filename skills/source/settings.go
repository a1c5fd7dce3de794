package source

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// Settings say where skills may come from.
type Settings struct {
	TrustedDomains []string      `env:"TRUSTED_DOMAINS" envDefault:"github.com,githubusercontent.com,gitlab.com,codeberg.org" help:"Domains, with their subdomains, that skills may be downloaded from over HTTPS."`
	Timeout        time.Duration `env:"INSTALL_FETCH_TIMEOUT" envDefault:"60s" help:"How long one download may take."`
	MaxArchiveMB   int           `env:"INSTALL_MAX_ARCHIVE_MB" envDefault:"200" help:"Largest download; it may unpack to five times as much."`
	GitHubURL      string        `env:"GITHUB_SERVER_URL" help:"Your GitHub Enterprise server, which is then trusted and is where owner/repo points."`
	GitHubToken    string        `env:"GITHUB_TOKEN" secret:"true" help:"Token for private repositories on GITHUB_SERVER_URL, or else on github.com."`
	GitLabURL      string        `env:"GITLAB_SERVER_URL" help:"Your GitLab server, which is then trusted."`
	GitLabToken    string        `env:"GITLAB_TOKEN" secret:"true" help:"Token for private projects on GITLAB_SERVER_URL, or else on gitlab.com."`
	GiteaURL       string        `env:"GITEA_SERVER_URL" help:"Your Gitea or Forgejo server, which is then trusted."`
	GiteaToken     string        `env:"GITEA_TOKEN" secret:"true" help:"Token for private repositories on GITEA_SERVER_URL, or else on codeberg.org."`
}

// Validate names each wrong setting and its fix.
func (s Settings) Validate() error {
	var errs []error
	for _, server := range [][2]string{{"GITHUB", s.GitHubURL}, {"GITLAB", s.GitLabURL}, {"GITEA", s.GiteaURL}} {
		u, err := url.Parse(server[1])
		if server[1] != "" && (err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http") {
			errs = append(errs, fmt.Errorf("%s_SERVER_URL must be an address such as https://git.example.com, without a password", server[0]))
		}
	}
	for _, entry := range s.TrustedDomains {
		if strings.ContainsAny(domain(entry), "/:* ") {
			errs = append(errs, fmt.Errorf("TRUSTED_DOMAINS takes domains such as git.example.com, separated by commas, not %q", entry))
		}
	}
	if s.Timeout <= 0 {
		errs = append(errs, errors.New("INSTALL_FETCH_TIMEOUT must be a duration such as 60s"))
	}
	if s.MaxArchiveMB <= 0 {
		errs = append(errs, errors.New("INSTALL_MAX_ARCHIVE_MB must be at least 1"))
	}
	return errors.Join(errs...)
}

// domain reads an entry of TRUSTED_DOMAINS as people write it.
func domain(entry string) string {
	entry = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(entry)), "https://")
	return strings.Trim(strings.TrimPrefix(entry, "*."), "./")
}

// A server is a git host whose kind is known.
type server struct {
	kind  Kind
	base  string
	token string
	named bool // by the operator, and so trusted
}

const publicGitHub = "https://github.com"

// servers starts with the one that owner/repo means.
func (s Settings) servers() (all []server) {
	for _, host := range []struct {
		kind               Kind
		public, own, token string
	}{
		{GitHub, publicGitHub, s.GitHubURL, s.GitHubToken},
		{GitLab, "https://gitlab.com", s.GitLabURL, s.GitLabToken},
		{Gitea, "https://codeberg.org", s.GiteaURL, s.GiteaToken},
	} {
		own := strings.ToLower(strings.TrimRight(host.own, "/"))
		all = append(all, server{host.kind, cmp.Or(own, host.public), host.token, own != ""}, server{kind: host.kind, base: host.public})
	}
	return all
}

// token returns the token of the server at base, if it has one.
func (s Settings) token(base string) string {
	for _, server := range s.servers() {
		if server.base == base {
			return server.token
		}
	}
	return ""
}

// trusts reports whether anything may be requested from u.
func (s Settings) trusts(u *url.URL) bool {
	within := func(host, parent string) bool {
		return parent != "" && strings.HasSuffix("."+strings.ToLower(host), "."+parent)
	}
	for _, server := range s.servers() {
		if base, err := url.Parse(server.base); err == nil && server.named && u.Scheme == base.Scheme && within(u.Host, base.Host) {
			return true
		}
	}
	for _, entry := range s.TrustedDomains {
		if u.Scheme == "https" && within(u.Hostname(), domain(entry)) {
			return true
		}
	}
	return false
}
