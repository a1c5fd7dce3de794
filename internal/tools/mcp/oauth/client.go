package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

const (
	requestTimeout = 20 * time.Second
	basicAuth      = "client_secret_basic"
)

// A client is weft as an authorization server knows it.
type client struct {
	ID        string `json:"id"`
	Secret    string `json:"secret,omitempty"`
	Basic     bool   `json:"basic,omitempty"` // the secret goes in a header, and not in the form
	TokenURL  string `json:"token_url"`
	RevokeURL string `json:"revoke_url,omitempty"`
	Resource  string `json:"resource"`
}

// register returns the operator's client, or else a new one. Each sign-in gets
// its own, because a server that has forgotten a client tells only the browser. Its
// name then also warns whoever has been handed another person's link.
func (s Server) register(ctx context.Context, a authority, redirect, person string) (client, error) {
	c := client{
		ID: s.ClientID, Secret: s.ClientSecret,
		TokenURL: a.TokenEndpoint, RevokeURL: a.RevocationEndpoint, Resource: a.resource,
	}
	method := a.authMethod(c.Secret != "")
	if c.ID == "" {
		applicationType := "web"
		if strings.HasPrefix(redirect, "http://") {
			applicationType = "native"
		}
		registered, err := oauthex.RegisterClient(ctx, a.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
			ClientName: "weft for " + person, RedirectURIs: []string{redirect}, ApplicationType: applicationType,
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
			TokenEndpointAuthMethod: method, Scope: strings.Join(a.scopes, " "),
		}, s.HTTP)
		if err != nil {
			return c, fmt.Errorf("it would not register weft: %w", err)
		}
		c.ID, c.Secret = registered.ClientID, registered.ClientSecret
		method = cmp.Or(registered.TokenEndpointAuthMethod, method)
	}
	c.Basic = method == basicAuth && c.Secret != ""
	return c, nil
}

// authMethod picks how a client proves itself at the token endpoint.
func (a authority) authMethod(hasSecret bool) string {
	switch supported := a.TokenEndpointAuthMethodsSupported; {
	case !hasSecret && slices.Contains(supported, "none"):
		return "none"
	case slices.Contains(supported, "client_secret_post"):
		return "client_secret_post"
	}
	return basicAuth
}

// A grantError is a failed request for tokens. Its text holds nothing of the
// response but the error's code, since servers echo what they were sent.
type grantError struct {
	reason string
	unused bool // the server has not used the grant, and may yet accept it
}

func (e *grantError) Error() string { return e.reason }

// redeem trades a code or a refresh token for tokens, in exactly one request.
func (c client) redeem(ctx context.Context, s Server, grant url.Values) (*oauth2.Token, error) {
	// An answer that is not waited for would lose the only copy of the new refresh token.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	// MCP wants the resource in every request. Of the oauth2 library's clients, only this one can add it to a refresh.
	grant.Set("resource", c.Resource)
	config := clientcredentials.Config{
		ClientID: c.ID, ClientSecret: c.Secret, TokenURL: c.TokenURL,
		EndpointParams: grant, AuthStyle: oauth2.AuthStyleInParams,
	}
	if c.Basic {
		config.AuthStyle = oauth2.AuthStyleInHeader
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, withoutRedirects(s.HTTP)))
	if err == nil {
		return token, nil
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		status := refusal.Response.StatusCode
		busy := status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
		return nil, &grantError{"the server answered " + cmp.Or(refusal.ErrorCode, refusal.Response.Status), busy}
	}
	if !connected.Load() {
		return nil, &grantError{"the server cannot be reached", true}
	}
	return nil, &grantError{"no usable answer came", false}
}

// revoke asks the server to forget a token (RFC 7009).
func (c client) revoke(ctx context.Context, s Server, token string) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	form := url.Values{"token": {token}, "client_id": {c.ID}}
	if c.Secret != "" && !c.Basic {
		form.Set("client_secret", c.Secret)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.RevokeURL, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if c.Basic {
		req.SetBasicAuth(url.QueryEscape(c.ID), url.QueryEscape(c.Secret))
	}
	resp, err := withoutRedirects(s.HTTP).Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return errors.New(resp.Status)
	}
	return nil
}

// withoutRedirects returns a client that takes a form with secrets to its address and no other.
func withoutRedirects(c *http.Client) *http.Client {
	return &http.Client{
		Transport:     c.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
