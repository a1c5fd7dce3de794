package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/weft/weft/internal/agent"
	"github.com/weft/weft/internal/i18n"
)

// A Provider is one source of tools. It must be safe for concurrent use.
type Provider interface {
	// Tools returns the provider's groups, of which the registry keeps what the
	// selection names. It is called several times in every turn, so it must be cheap.
	Tools(ctx context.Context, s Selection) []Group
	// Check tries whatever is configured. It changes nothing and runs no command.
	Check(ctx context.Context) []Status
	Close() error
}

// A Selection asks for one expert's tools, for one turn.
type Selection struct {
	Expert string
	Names  []string     // of tools and groups, as in the expert's file
	Extra  []agent.Tool // the caller's own, which may be named too
	End    time.Time    // of the default time window; zero for now
	Lang   i18n.Lang    // of reports

	// Person is whose turn it is, and so whose accounts the tools may use. It is empty if nobody asked.
	Person string
	// AskToConnect, if set, shows Person how to sign in to an MCP server, and returns what to tell the model.
	AskToConnect func(ctx context.Context, server string) (agent.Result, error)
	// Preview means that the tools will only be listed, so nobody's account is opened for them.
	Preview bool
}

// Has reports whether the selection names a tool or group.
func (s Selection) Has(name string) bool {
	return slices.ContainsFunc(s.Names, func(written string) bool { return sameName(written, name) })
}

// sameName ignores case and spaces, as in "MCP: Jira".
func sameName(written, name string) bool {
	return strings.EqualFold(strings.ReplaceAll(written, " ", ""), strings.ReplaceAll(name, " ", ""))
}

// A Group is tools that an expert's file can name together, or one by one.
type Group struct {
	Name  string
	Tools []agent.Tool
	// Off says why the tools cannot be used, and how to enable them.
	Off error
	// Unlisted, beside Off, means that the tools' names are not known, so any unknown name may be one.
	Unlisted bool
	// Given means that the selection's expert has the group without naming it.
	Given bool
	// Redacted means that the tools' text holds no secrets, and is passed on as it is.
	Redacted bool
}

// A Status is how one backend, file or MCP server is doing.
type Status struct {
	Name   string
	Detail string // what works
	Err    error  // what does not, and the fix
	Minor  bool   // Err stops nothing from working, but may not be what the operator wants
}

// A provider may also be any of these.
type (
	// A Reconnecter holds connections, which it can drop and make again.
	Reconnecter interface{ Reconnect() }
	// A Reloader holds what it has read from files. Reload reads them again and says what is wrong with them.
	Reloader interface{ Reload() error }
	// A ServerLister has servers whose configuration gives them to experts. ServersOf names one expert's.
	ServerLister interface{ ServersOf(expert string) []string }
	// A Reviewer has configuration that names experts. Review compares it with the experts that exist.
	Reviewer interface {
		Review(experts []Selection) []Status
	}
)
