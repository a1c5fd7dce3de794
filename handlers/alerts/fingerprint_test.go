package alerts

import "testing"

func TestFingerprint(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"[FIRING:1] Errors at 5.2% since 09:10", "[FIRING:3] Errors at 11% since 9:40", true},
		{"p99 is 812ms, value=0.93 at 2027-01-01T09:00:00Z", "p99 is 1.2s, value=0.5 at 2027-01-01T09:20:00Z", true},
		{"Down [graph](https://g.test/?from=1)", "Down  [graph](https://g.test/?from=2)", true},
		{"Disk full on web-1", "Disk full on web-2", false},
		{"Down: 10.0.0.1:9100", "Down: 10.0.0.2:9100", false},
		{"Down: 10.0.0.1:80", "Down: 10.0.0.2:80", false},
		{"Probe failed: https://shop.test/cart", "Probe failed: https://api.test/cart", false},
		{"Many status 500", "Many status 404", false},
	} {
		if same := fingerprint(c.a) == fingerprint(c.b); same != c.same {
			t.Errorf("%q and %q: same = %v", c.a, c.b, same)
		}
	}
}

func TestResolved(t *testing.T) {
	for text, want := range map[string]bool{
		"[RESOLVED] Errors": true, ":white_check_mark: *Recovered:* disk": true, "[OK] latency": true, "【已恢复】磁盘": true,
		"[FIRING:1, RESOLVED:1] Errors": false, "Okta is down": false, "DNS not resolved": false,
	} {
		if got := resolved.MatchString(text); got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}
