// Package mcp gives experts the tools of the Model Context Protocol servers in
// CONFIG_DIR/mcp.json. A server is a program that weft starts, or an address.
// At an address, weft may act as someone who has signed in; see package oauth.
package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/configdir"
	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/internal/text/redact"
	"github.com/weft/weft/internal/tools"
	"github.com/weft/weft/internal/tools/mcp/oauth"
)

const (
	groupPrefix = "mcp:"
	// firstWait is how long after a server's first start a turn still waits for its tools.
	firstWait = 3 * time.Second
	// maxIdle is how long an account's connection is kept without use.
	maxIdle = time.Hour
)

// A Provider has a group "mcp:<name>" for each server.
type Provider struct {
	file     *configdir.File[[]*server]
	known    *redact.Set
	accounts *oauth.Accounts
	ctx      context.Context // ends at Close
	stop     context.CancelFunc

	mu      sync.Mutex
	clients map[clientKey]*client
	closing sync.WaitGroup
}

type clientKey struct {
	name, source string // of the server
	account      string // its id; empty if the server needs no sign-in
}

// New returns the provider for a CONFIG_DIR, which may be empty, and starts to
// connect. It keeps the servers' credentials in known. Neither Check nor
// a selection that is a Preview uses accounts.
func New(configDir string, known *redact.Set, accounts *oauth.Accounts) *Provider {
	p := &Provider{known: known, accounts: accounts, clients: map[clientKey]*client{}}
	p.ctx, p.stop = context.WithCancel(context.Background())
	p.file = configdir.NewFile(configDir, configdir.MCP, func(data []byte) ([]*server, error) {
		servers, err := parse(data, configDir)
		var secrets []string
		for _, s := range servers {
			secrets = append(secrets, s.secrets...)
		}
		known.Put(configdir.MCP, secrets...)
		return servers, err
	})
	_, _ = p.servers() // Tools and Check report a mistake in the file
	return p
}

// servers reads the file, and starts and stops clients to match it.
func (p *Provider) servers() ([]*server, error) {
	p.mu.Lock()
	servers, err := p.file.Get()
	for key, c := range p.clients {
		isCurrent := func(s *server) bool { return s.name == key.name && s.source == key.source }
		if !slices.ContainsFunc(servers, isCurrent) || key.account != "" && c.idle() > maxIdle {
			delete(p.clients, key)
			p.closing.Go(c.close)
		}
	}
	p.mu.Unlock()
	if err != nil {
		return nil, msgFileWrong.Err(err)
	}
	for _, s := range servers {
		if !s.needsSignIn() {
			p.client(s, "", nil)
		}
	}
	return servers, nil
}

// client returns the connection to a server as an account, which is empty for none.
func (p *Provider) client(s *server, account string, handler auth.OAuthHandler) *client {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := clientKey{s.name, s.source, account}
	c := p.clients[key]
	if c == nil {
		c = newClient(p.ctx, s, handler, p.known)
		p.clients[key] = c
	}
	return c
}

// Tools lists only the servers that the selection uses, so that nobody waits for another expert's.
func (p *Provider) Tools(ctx context.Context, sel tools.Selection) (groups []tools.Group) {
	servers, err := p.servers()
	for _, s := range servers {
		g := tools.Group{Name: groupPrefix + s.name, Given: s.Experts.has(sel.Expert)}
		if s.isUsedBy(sel) {
			g.Tools, g.Off = p.toolsOf(ctx, s, sel)
		}
		groups = append(groups, g)
	}
	// These come last, and so stand only for the names that no server above has.
	for _, written := range sel.Names {
		if name, ok := strings.CutPrefix(strings.ToLower(strings.TrimSpace(written)), groupPrefix); ok {
			why := cmp.Or(err, tools.Unknown(msgNoServer.Err(strings.TrimSpace(name))))
			groups = append(groups, tools.Group{Name: written, Off: why})
		}
	}
	return groups
}

// ServersOf implements tools.ServerLister.
func (p *Provider) ServersOf(expert string) (names []string) {
	servers, _ := p.servers() // Review reports a file that cannot be read
	for _, s := range servers {
		if s.Experts.has(expert) {
			names = append(names, s.name)
		}
	}
	return names
}

func (s *server) isUsedBy(sel tools.Selection) bool {
	return s.Experts.has(sel.Expert) || sel.Has(groupPrefix+s.name)
}

func (p *Provider) toolsOf(ctx context.Context, s *server, sel tools.Selection) ([]agent.Tool, error) {
	if s.needsSignIn() {
		return p.signedInTools(ctx, s, sel)
	}
	found, err := p.client(s, "", nil).lastListing(ctx, firstWait)
	if err != nil {
		return nil, p.down(s, err)
	}
	return found.tools, nil
}

func (p *Provider) down(s *server, cause error) error {
	return msgServerDown.Err(s.name, text.OneLine(p.known.Redact(cause.Error()))) // it goes into a prompt
}

// Reload says what is wrong with the file.
func (p *Provider) Reload() error {
	_, err := p.servers()
	return err
}

// Reconnect drops every session, which restarts the servers that weft runs.
func (p *Provider) Reconnect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.clients {
		c.current(redialAfter).drop()
	}
}

// Close ends the sessions, and waits for their processes.
func (p *Provider) Close() error {
	p.stop()
	p.mu.Lock()
	for _, c := range p.clients {
		p.closing.Go(c.close)
	}
	p.mu.Unlock()
	p.closing.Wait()
	return nil
}
