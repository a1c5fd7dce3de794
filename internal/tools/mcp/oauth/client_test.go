package oauth

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

// An account is dropped if its refresh token may have been spent, so only then may that be thought.
func TestAGrantIsUnusedUnlessItMayHaveArrived(t *testing.T) {
	hangUp := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	server := httptest.NewTLSServer(hangUp)
	defer server.Close()
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	throughProxy := func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }

	for name, c := range map[string]struct {
		transport http.RoundTripper
		unused    bool
	}{
		"an unknown certificate": {&http.Transport{}, true},
		"a proxy that refuses":   {&http.Transport{Proxy: throughProxy}, true},
		"an answer that is lost": {server.Client().Transport, false},
	} {
		s := Server{HTTP: &http.Client{Transport: c.transport}}
		_, err := client{TokenURL: server.URL}.redeem(t.Context(), s, url.Values{"grant_type": {"refresh_token"}})
		if failure, ok := errors.AsType[*grantError](err); !ok || failure.unused != c.unused {
			t.Errorf("%s: %#v, want unused to be %t", name, err, c.unused)
		}
	}
}
