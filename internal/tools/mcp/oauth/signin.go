package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/weft/weft/internal/text"
	"github.com/weft/weft/store"
)

const signInLifetime = 30 * time.Minute

// A SignIn is one person's attempt to connect an account.
type SignIn struct {
	ID     string `json:"id"` // set by Begin; it is no secret
	Server string `json:"server"`
	Owner  string `json:"owner"`  // of the account: Person, or Shared
	Person string `json:"person"` // who signs in
	Name   string `json:"name"`   // theirs, as the server's page shows it
	Form   string `json:"form"`   // the caller's id for what shows the link
}

// A pending sign-in is the record between Begin and Finish.
type pending struct {
	SignIn
	URL      string `json:"url"` // of the MCP server
	Client   client `json:"client"`
	Issuer   string `json:"issuer"`
	SendsIss bool   `json:"sends_iss,omitempty"` // the server names itself in its answers (RFC 9207)
	Redirect string `json:"redirect"`
	Verifier string `json:"verifier"`
	Code     string `json:"code,omitempty"` // set by Return
}

func signInKey(id string) string { return "oauth/signin/" + id }

func idOf(state string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(state))) }

// Begin starts a sign-in, and returns the link that the person must open.
func (a *Accounts) Begin(ctx context.Context, s Server, in SignIn) (link string, _ error) {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	authority, err := s.discover(limited)
	if err != nil {
		return "", msgCannotBegin.Err(s.Name, a.secrets.Redact(err.Error()))
	}
	c, err := s.register(limited, authority, a.redirect, in.Name)
	if err != nil {
		return "", msgCannotBegin.Err(s.Name, a.secrets.Redact(err.Error()))
	}
	state := rand.Text()
	in.ID, in.Server = idOf(state), s.Name
	p := pending{
		SignIn: in, URL: s.URL, Client: c, Redirect: a.redirect, Verifier: oauth2.GenerateVerifier(),
		Issuer: authority.Issuer, SendsIss: authority.AuthorizationResponseIssParameterSupported,
	}
	config := oauth2.Config{
		ClientID: c.ID, RedirectURL: a.redirect, Scopes: authority.scopes,
		Endpoint: oauth2.Endpoint{AuthURL: authority.AuthorizationEndpoint},
	}
	resource := oauth2.SetAuthURLParam("resource", c.Resource)
	return config.AuthCodeURL(state, oauth2.S256ChallengeOption(p.Verifier), resource), a.savePending(ctx, p)
}

func (a *Accounts) savePending(ctx context.Context, p pending) error {
	key := signInKey(p.ID)
	return store.Apply(ctx, a.store, a.vault.put(key, key, p, signInLifetime))
}

func (a *Accounts) loadPending(ctx context.Context, id string) (p pending, _ error) {
	key := signInKey(id)
	records, err := a.store.Get(ctx, key)
	if err != nil {
		return p, err
	}
	if !a.vault.open(records[0], key, &p) {
		return p, msgExpired.Err()
	}
	return p, nil
}

// Return takes the address that the browser ended on, and keeps its code for
// Finish. It contacts only the store. person is who pasted the address, or empty
// if the browser itself has come back.
func (a *Accounts) Return(ctx context.Context, address, person string) (SignIn, error) {
	answer := queryOf(address)
	code, refusal := answer.Get("code"), answer.Get("error")
	if !answer.Has("state") || code == "" && refusal == "" {
		return SignIn{}, msgNoCode.Err(a.redirect)
	}
	p, err := a.loadPending(ctx, idOf(answer.Get("state")))
	wrongIssuer := (p.SendsIss || answer.Has("iss")) && answer.Get("iss") != p.Issuer
	switch {
	case err != nil:
		return SignIn{}, err
	case person != "" && person != p.Person:
		return SignIn{}, msgNotYours.Err()
	case refusal != "":
		const longestCode = 40
		return SignIn{}, msgRefused.Err(p.Server, text.Shorten(text.OneLine(refusal), longestCode))
	case wrongIssuer:
		return SignIn{}, msgWrongIssuer.Err(p.Server)
	}
	p.Code = code
	return p.SignIn, a.savePending(ctx, p)
}

// queryOf reads an address as people paste it: with or without its scheme, wrapped, in quotes, or as a link.
func queryOf(address string) url.Values {
	address = strings.Join(strings.Fields(address), "")
	_, query, _ := strings.Cut(address, "?")
	if end := strings.IndexAny(query, "#|>\"'`”’"); end >= 0 {
		query = query[:end]
	}
	values, _ := url.ParseQuery(strings.ReplaceAll(query, "&amp;", "&")) // what does parse may be enough
	return values
}

// Finish trades the code of a sign-in that has returned for tokens, and saves
// them. Called again after it has succeeded, it does nothing.
func (a *Accounts) Finish(ctx context.Context, s Server, in SignIn) error {
	existing, _, err := a.load(ctx, s, in.Owner)
	if err != nil && !errors.Is(err, ErrNotConnected) {
		return err
	}
	if existing.SignIn == in.ID {
		return nil
	}
	p, err := a.loadPending(ctx, in.ID)
	if err != nil {
		return err
	}
	if p.URL != s.URL || p.Owner != s.Owner(p.Person) { // mcp.json has changed since
		return msgExpired.Err()
	}
	token, err := p.Client.redeem(ctx, s, url.Values{
		"grant_type": {"authorization_code"}, "code": {p.Code},
		"code_verifier": {p.Verifier}, "redirect_uri": {p.Redirect},
	})
	if err != nil {
		// The code may be spent, so its address must not seem to work again.
		return cmp.Or(store.Apply(ctx, a.store, store.Delete(signInKey(p.ID))), msgRefused.Err(s.Name, err))
	}
	connected := account{SignIn: p.ID, Client: p.Client}
	connected.take(token)
	writes := []store.Write{a.put(s, p.Owner, connected, store.Any), store.Delete(signInKey(p.ID))}
	return store.Apply(context.WithoutCancel(ctx), a.store, writes...)
}
