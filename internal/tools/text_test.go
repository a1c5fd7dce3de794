package tools

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func seedProperties() { _ = flag.Set("rapid.seed", "1") } // the flag is rapid's, so it exists

func TestRedact(t *testing.T) {
	t.Parallel()
	const value = "Zq8mT4vLp2Xw9Kd7Rb5NcY3h"
	for _, leak := range []string{
		"xoxb-%s", "xapp-1-%s", "sk-proj-%s", "ghp_%s", "eyJhbGciOiJI.%s.c2ln", "https://hooks.slack.com/services/T1/B2/%s",
		"redis://:%s@cache:6379", "postgres://app:p@%s@db/x", "Authorization: Bearer %s", `"authorization": "Basic %s"`,
		"DB_PASSWORD=%s", `{"api_key": "two words %s"}`, `{\"secret\":\"%s\"}`, "/login?token=%s&next=1", "AWS_SECRET_ACCESS_KEY = %s",
		"-----BEGIN RSA PRIVATE KEY-----\n%s\n-----END RSA PRIVATE KEY-----",
	} {
		has(t, redact("a "+fmt.Sprintf(leak, value)+" z", nil), "!"+value, redacted, "a ", " z")
	}
	for _, plain := range []string{"max_tokens=500", "http://cart:8080/a@b", "the token expired", "disk-usage-report-generator-7d9f8", "admin"} {
		if got := redact(plain, []string{"", "admin"}); got != plain {
			t.Errorf("redact(%q) = %q", plain, got)
		}
	}
}

func TestKnownSecretsNeverSurvive(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[A-Z0-9]{6,30}`).Draw(t, "secret")
		text := rapid.String().Draw(t, "before") + secret + rapid.String().Draw(t, "after")
		if got := redact(text, []string{secret}); strings.Contains(got, secret) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestCaptureIsBoundedAndOwnsUpToCuts(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var c capture
		var all string
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 1500), 0, 8).Draw(t, "writes") {
			chunk := strings.Repeat("日志 line\n", n)
			all += chunk
			fmt.Fprint(&c, chunk)
		}
		got := c.String()
		if len(got) > headBytes+tailBytes+100 || !utf8.ValidString(got) || (got == all) == strings.Contains(got, "cut here") {
			t.Fatalf("%d bytes became %d", len(all), len(got))
		}
	})
}

func TestWindows(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, text := range []string{"-2h", "now-2h", "NOW - 2H", "2 hours ago", "120 min", "2026-03-01T18:00:00+08:00", "2026-03-01 10:00", "2026-03-01 10:00:00 UTC", "1772359200"} {
		if got, err := parseEnd(text, now); err != nil || !got.Equal(now.Add(-2*time.Hour)) {
			t.Errorf("parseEnd(%q) = %v, %v", text, got, err)
		}
	}
	for _, wrong := range []When{{Window: "soon"}, {Window: "60"}, {Window: "-1h"}, {Window: "5y"}, {End: "10:00"}, {End: "03/01/2026"}} {
		if w, err := wrong.resolve(time.Time{}); err == nil {
			t.Errorf("%+v gave %v", wrong, w)
		}
	}
	if w, _ := (When{Window: "1.5h"}).resolve(AroundAlert(time.Now())); w.end.After(time.Now()) || w.span() != "1h30m" {
		t.Errorf("a fresh alert's window is %v", w)
	}
}

func BenchmarkRedact(b *testing.B) {
	for _, lines := range []int{100, 1000} {
		text := strings.Repeat(`2026-03-01T10:00:00Z level=error msg="upstream timed out" path=/api/cart took=1.2s`+"\n", lines)
		b.Run(fmt.Sprint(lines, " lines"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				redact(text, []string{"first-secret", "second-secret"})
			}
		})
	}
}
