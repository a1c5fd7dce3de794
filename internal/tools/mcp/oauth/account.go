package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/weft/weft/store"
)

const (
	// refreshLease is how long a replica has to save the tokens that it went to fetch.
	refreshLease = 2 * requestTimeout
	refreshPoll  = 50 * time.Millisecond
)

// An account is one owner's tokens for one server.
type account struct {
	SignIn  string    `json:"sign_in"` // the id of the one that made it
	Client  client    `json:"client"`
	Access  string    `json:"access"`
	Refresh string    `json:"refresh,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
	// Refreshing is when a replica set out to spend the refresh token, if one has.
	Refreshing time.Time `json:"refreshing,omitzero"`
}

func (acc *account) take(token *oauth2.Token) {
	acc.Access, acc.Expires = token.AccessToken, token.Expiry
	acc.Refresh = cmp.Or(token.RefreshToken, acc.Refresh)
	acc.Refreshing = time.Time{}
}

func accountPrefix(owner string) string { return "oauth/account/" + owner + "/" }

// label ties an account to its server's address, so that after an edit of mcp.json no other host gets its tokens.
func label(s Server, owner string) string { return accountPrefix(owner) + s.Name + " " + s.URL }

func (a *Accounts) load(ctx context.Context, s Server, owner string) (acc account, _ store.Version, _ error) {
	key := accountPrefix(owner) + s.Name
	records, err := a.store.Get(ctx, key)
	if err != nil {
		return acc, store.Absent, fmt.Errorf("load %s: %w", key, err)
	}
	if !a.vault.open(records[0], label(s, owner), &acc) {
		return acc, store.Absent, ErrNotConnected
	}
	if s.ClientID == acc.Client.ID {
		acc.Client.Secret = s.ClientSecret // the operator may have replaced it since the sign-in
	}
	a.secrets.Put(key, acc.Access, acc.Refresh, acc.Client.Secret)
	return acc, records[0].Version, nil
}

func (a *Accounts) put(s Server, owner string, acc account, version store.Version) store.Write {
	w := a.vault.put(accountPrefix(owner)+s.Name, label(s, owner), acc, 0)
	w.If = version
	return w
}

// ID returns what tells an account from the owner's earlier and later ones, or ErrNotConnected.
func (a *Accounts) ID(ctx context.Context, s Server, owner string) (string, error) {
	acc, _, err := a.load(ctx, s, owner)
	return acc.SignIn, err
}

// Servers names the servers for which the store holds something of an owner's, usable or not.
func (a *Accounts) Servers(ctx context.Context, owner string) (names []string, _ error) {
	for record, err := range store.Scan(ctx, a.store, accountPrefix(owner)) {
		if err != nil {
			return nil, err
		}
		names = append(names, strings.TrimPrefix(record.Key, accountPrefix(owner)))
	}
	return names, nil
}

// Disconnect deletes an account, and asks the server to revoke its tokens.
func (a *Accounts) Disconnect(ctx context.Context, s Server, owner string) error {
	acc, _, err := a.load(ctx, s, owner)
	if err != nil && !errors.Is(err, ErrNotConnected) {
		return err
	}
	if err := store.Apply(ctx, a.store, store.Delete(accountPrefix(owner)+s.Name)); err != nil {
		return err
	}
	if acc.Client.RevokeURL == "" {
		return nil
	}
	if err := acc.Client.revoke(ctx, s, cmp.Or(acc.Refresh, acc.Access)); err != nil {
		slog.Warn("token deleted but not revoked", "server", s.Name, "error", err)
	}
	return nil
}

// token returns an owner's access token, renewed if it has expired or is the one that the server has rejected.
func (a *Accounts) token(ctx context.Context, s Server, owner, rejected string) (string, error) {
	renewed := false // a token that is born nearly expired is still used once
	for {
		acc, version, err := a.load(ctx, s, owner)
		if err != nil {
			return "", err
		}
		valid := (&oauth2.Token{AccessToken: acc.Access, Expiry: acc.Expires}).Valid() && acc.Access != rejected
		switch {
		case valid || renewed:
			return acc.Access, nil
		case acc.Refresh == "":
			err = a.drop(ctx, s, owner, version)
		case acc.Refreshing.IsZero():
			err = a.refresh(ctx, s, owner, acc, version)
			renewed = err == nil
		case time.Since(acc.Refreshing) > refreshLease:
			// That replica died, and may have spent the refresh token first.
			err = a.drop(ctx, s, owner, version)
		default:
			err = sleep(ctx, refreshPoll)
		}
		if err != nil && !errors.Is(err, store.ErrConflict) {
			return "", err
		}
	}
}

// refresh spends an account's refresh token, after marking the record so that no
// other replica does. It returns store.ErrConflict if another came first.
func (a *Accounts) refresh(ctx context.Context, s Server, owner string, acc account, version store.Version) error {
	ctx = context.WithoutCancel(ctx) // a mark that is left behind costs the account
	acc.Refreshing = time.Now()
	if err := store.Apply(ctx, a.store, a.put(s, owner, acc, version)); err != nil {
		return err
	}
	marked, version, err := a.load(ctx, s, owner)
	if err != nil {
		return err
	}
	if !marked.Refreshing.Equal(acc.Refreshing) {
		return store.ErrConflict
	}

	token, err := acc.Client.redeem(ctx, s, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {acc.Refresh}})
	if err == nil {
		acc.take(token)
		return store.Apply(ctx, a.store, a.put(s, owner, acc, version))
	}
	if failure, ok := errors.AsType[*grantError](err); !ok || !failure.unused {
		return a.drop(ctx, s, owner, version)
	}
	acc.Refreshing = time.Time{}
	return errors.Join(fmt.Errorf("renew the token: %w", err), store.Apply(ctx, a.store, a.put(s, owner, acc, version)))
}

// drop deletes an account that cannot be used any more, and returns ErrNotConnected.
func (a *Accounts) drop(ctx context.Context, s Server, owner string, version store.Version) error {
	w := store.Delete(accountPrefix(owner) + s.Name)
	w.If = version
	return cmp.Or(store.Apply(ctx, a.store, w), ErrNotConnected)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
