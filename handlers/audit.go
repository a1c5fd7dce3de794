package handlers

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/weft/weft/bot"
	"github.com/weft/weft/internal/words"
	"github.com/weft/weft/store"
)

const (
	auditTTL   = 400 * 24 * time.Hour
	auditShown = 50
)

// An Entry of the audit log says who changed what.
type Entry struct {
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	User    string    `json:"user"`
	Action  string    `json:"action"` // a verb or command, such as "skill install"
	Subject string    `json:"subject"`
	Channel string    `json:"channel,omitempty"`
}

// Audit records an entry. Those with the same id, as a resumed turn writes, are listed once.
func (m *Mux) Audit(ctx context.Context, id string, e Entry) error {
	e.ID, e.At, e.Subject = id, m.Now().UTC(), bot.Shorten(e.Subject, 500)
	key := fmt.Sprintf("audit/%019d/%s", math.MaxInt64-e.At.UnixNano(), id) // newest first
	return store.Apply(ctx, m.Store, store.Put(key, e, auditTTL))
}

func (m *Mux) addAudit() {
	m.Command(Command{
		Name: "audit", Aliases: []string{"审计"}, Usage: "[@person | word]", Help: words.HelpAudit,
		Admin: true, Private: true, Accepts: Args(0, 1), Run: m.listAudit,
	})
}

func (m *Mux) listAudit(ctx context.Context, c *Call) error {
	filter := strings.ToLower(strings.Join(c.Args, ""))
	var lines []string
	seen := map[string]bool{}
	for r, err := range store.Scan(ctx, m.Store, "audit/") {
		if err != nil {
			return err
		}
		e, err := store.Decode[Entry](r)
		if err != nil {
			return err
		}
		if seen[e.ID+e.Action] || !strings.Contains(strings.ToLower("<@"+e.User+"> "+e.Action+" "+e.Subject), filter) {
			continue
		}
		seen[e.ID+e.Action] = true
		who := e.User
		if who != terminalUser {
			who = m.Bot.Name(ctx, who)
		}
		lines = append(lines, fmt.Sprintf("%s  %s  %s  %s", e.At.Format("2006-01-02 15:04Z"), who, e.Action, strings.Join(strings.Fields(e.Subject), " ")))
		if len(lines) == auditShown {
			break
		}
	}
	if len(lines) == 0 {
		return c.Tell(words.AuditEmpty)
	}
	return c.Tell(words.AuditList, len(lines), bot.Code(strings.Join(lines, "\n")))
}
