package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	dialTimeout = time.Minute // npx and uvx may have to download the server first
	// firstWait is how long after a server's first start a turn still waits for its tools.
	firstWait   = 3 * time.Second
	redialAfter = 10 * time.Second
	pingTimeout = 5 * time.Second
)

// A server is the connection to one MCP server, made again whenever it is lost.
type server struct {
	name    string
	config  serverConfig
	started time.Time
	ctx     context.Context // ends when the server is closed
	cancel  context.CancelFunc
	links   sync.WaitGroup

	mu    sync.Mutex
	link  *link       // the latest
	tools []*mcp.Tool // as last listed; they outlive a link, since a call makes a new one
	err   error       // why the last attempt failed
}

// A link is one attempt to connect and, if it succeeds, the session.
type link struct {
	ready   chan struct{} // closed once session or err is set
	session *mcp.ClientSession
	err     error
	began   time.Time
	ctx     context.Context // ends when the link is lost or dropped
	drop    context.CancelFunc
}

func startServer(name string, config serverConfig) *server {
	s := &server{name: name, config: config, started: time.Now()}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.current(0)
	return s
}

func (s *server) close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.links.Wait()
}

// current returns the latest link, after starting a new one if that is lost and at least pause old.
func (s *server) current(pause time.Duration) *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link == nil || s.ctx.Err() == nil && s.link.ctx.Err() != nil && time.Since(s.link.began) >= pause {
		l := &link{ready: make(chan struct{}), began: time.Now()}
		l.ctx, l.drop = context.WithCancel(s.ctx)
		s.link = l
		s.links.Go(func() { s.hold(l) })
	}
	return s.link
}

// hold connects a link and keeps it until it is dropped.
func (s *server) hold(l *link) {
	// The process outlives the link by a moment, so that it can be asked to leave first.
	life, kill := context.WithCancel(context.Background())
	defer kill()
	var tools []*mcp.Tool
	l.session, tools, l.err = s.dial(l.ctx, life)
	s.mu.Lock()
	if s.err = l.err; l.err == nil {
		s.tools = tools
	} else {
		l.drop()
	}
	s.mu.Unlock()
	close(l.ready)
	if l.err != nil {
		return
	}
	s.links.Go(func() {
		_ = l.session.Wait() // however it ended, the next use dials again
		l.drop()
	})
	<-l.ctx.Done()
	defer time.AfterFunc(time.Second, kill).Stop()
	l.session.Close()
}

func (s *server) dial(ctx, life context.Context) (*mcp.ClientSession, []*mcp.Tool, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	var stderr lastWords
	transport, err := s.transport(life, &stderr)
	if err != nil {
		return nil, nil, err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "weft"}, &mcp.ClientOptions{
		Capabilities:           &mcp.ClientCapabilities{},
		ToolListChangedHandler: func(_ context.Context, req *mcp.ToolListChangedRequest) { s.links.Go(func() { s.relist(req.Session) }) },
	})
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		return nil, nil, fmt.Errorf("%w%s", err, stderr.String())
	}
	tools, err := listTools(ctx, session)
	if err != nil {
		session.Close()
		return nil, nil, err
	}
	return session, tools, nil
}

func (s *server) transport(life context.Context, stderr *lastWords) (mcp.Transport, error) {
	c := s.config
	if c.problem != nil {
		return nil, c.problem
	}
	if c.Command != "" {
		cmd := child(life, append([]string{c.Command}, c.Args...), nil)
		cmd.Dir, cmd.Stderr = c.Cwd, stderr
		for name, value := range c.Env {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
		return &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Second}, nil
	}
	header := http.Header{}
	for name, value := range c.Headers {
		header.Set(name, value)
	}
	address, err := url.Parse(c.URL)
	if err != nil {
		return nil, err
	}
	client, err := newHTTPClient(address, header, c.CAFile)
	return &mcp.StreamableClientTransport{Endpoint: c.URL, HTTPClient: client, DisableStandaloneSSE: true}, err
}

func listTools(ctx context.Context, session *mcp.ClientSession) (tools []*mcp.Tool, _ error) {
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, fmt.Errorf("list its tools: %w", err)
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

func (s *server) relist(session *mcp.ClientSession) {
	ctx, cancel := context.WithTimeout(s.ctx, dialTimeout)
	defer cancel()
	if tools, err := listTools(ctx, session); err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.tools = tools
	}
}

// offered returns the server's tools as last known. It waits only for a server
// that has just been started, so a dead one slows nothing down.
func (s *server) offered(ctx context.Context) ([]*mcp.Tool, error) {
	ctx, cancel := context.WithDeadline(ctx, s.started.Add(firstWait))
	defer cancel()
	err := s.current(redialAfter).wait(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tools != nil {
		return s.tools, nil
	}
	return nil, cmp.Or(s.err, err)
}

func (l *link) wait(ctx context.Context) error {
	select {
	case <-l.ready:
		return l.err
	case <-ctx.Done():
		return errors.New("it has not answered yet")
	}
}

// connected returns a link that has just been seen to work. Finding a restart
// out first means that no call, which might change something, is ever sent twice.
func (s *server) connected(ctx context.Context) (*link, error) {
	l := s.current(0)
	if err := l.wait(ctx); err != nil {
		return nil, err
	}
	pingCtx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	err := l.session.Ping(pingCtx, nil)
	if unsupported(err) { // since 2026-07-28 the protocol has no ping, and the SDK says so unasked
		_, err = l.session.Discover(pingCtx, nil)
	}
	// A server that is busy with another call, or knows neither method, is still there.
	if err == nil || pingCtx.Err() != nil || unsupported(err) {
		return l, nil
	}
	l.drop()
	l = s.current(0)
	return l, l.wait(ctx)
}

func unsupported(err error) bool {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && refusal.Code == jsonrpc.CodeMethodNotFound
}

// lastWords keeps the end of what a server wrote to stderr, which usually says why it would not start.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

func (w *lastWords) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, p...)
	w.text = w.text[max(0, len(w.text)-1000):]
	return len(p), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.text) == 0 {
		return ""
	}
	return "; it said: " + strings.ToValidUTF8(strings.TrimSpace(string(w.text)), "")
}
