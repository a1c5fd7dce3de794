package observe

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/internal/testkit/shop"
	"github.com/weft/weft/internal/testkit/tooltest"
)

// An entry is a line that the stand-in for Loki holds.
type entry struct {
	at                 time.Time
	service, pod, text string
}

// loki stands in for Loki, with the response shapes of its HTTP API. Of
// LogQL it knows a service's name, filters by regular expression, and a count.
func loki(t testing.TB, entries []entry) Backend {
	slices.SortFunc(entries, func(a, b entry) int { return b.at.Compare(a.at) })
	return Backend{URL: serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		query := r.FormValue("query")
		timeOf := func(name string) time.Time { at, _ := time.Parse(time.RFC3339, r.FormValue(name)); return at }
		var data any
		switch {
		case strings.Count(query, "{") != strings.Count(query, "}"):
			http.Error(w, "parse error at line 1, col 9: syntax error: unexpected $end", http.StatusBadRequest)
			return
		case r.URL.Path == "/loki/api/v1/labels":
			data = []string{"pod", "service_name"}
		case r.URL.Path == "/loki/api/v1/query":
			at, result := timeOf("time"), []any{}
			if n := len(matching(entries, query, at.Add(-time.Hour), at)); n > 0 {
				result = append(result, map[string]any{"metric": map[string]any{}, "value": []any{at.Unix(), strconv.Itoa(n)}})
			}
			data = map[string]any{"resultType": "vector", "result": result}
		default:
			limit, _ := strconv.Atoi(r.FormValue("limit"))
			found, result := matching(entries, query, timeOf("start"), timeOf("end")), []any{}
			if r.FormValue("direction") == "forward" {
				slices.Reverse(found)
			}
			for _, e := range found[:min(limit, len(found))] {
				result = append(result, map[string]any{
					"stream": map[string]string{"service_name": e.service, "pod": e.pod},
					"values": [][]string{{strconv.FormatInt(e.at.UnixNano(), 10), e.text}},
				})
			}
			data = map[string]any{"resultType": "streams", "result": result}
		}
		if err := json.NewEncoder(w).Encode(map[string]any{"status": "success", "data": data}); err != nil {
			t.Error(err)
		}
	})}
}

func matching(entries []entry, query string, start, end time.Time) []entry {
	found := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return e.at.Before(start) || !e.at.Before(end) || !strings.Contains(query, strconv.Quote(e.service))
	})
	for _, filter := range regexp.MustCompile("\\|~ `([^`]*)`").FindAllStringSubmatch(query, -1) {
		pattern := regexp.MustCompile(filter[1])
		found = slices.DeleteFunc(found, func(e entry) bool { return !pattern.MatchString(e.text) })
	}
	return found
}

// shopLogs are those of the failing service, whose errors are all in the last hour.
func shopLogs() (entries []entry) {
	add := func(ago time.Duration, pod, text string) {
		entries = append(entries, entry{time.Now().Add(-ago), shop.Failing, pod, text})
	}
	for i := range 12 {
		add(21*time.Minute+time.Duration(i)*time.Second, fmt.Sprint("p", i), fmt.Sprintf("ERROR charge %d failed: gateway timeout", 8812+i))
	}
	add(23*time.Minute, "b", "error: POST /pay 502")
	add(24*time.Minute, "b", "error: POST /pay 429")
	add(25*time.Minute, "a", "ERROR <script>alert(1)</script> dial postgres://app:hunter22@db/pay")
	add(26*time.Minute, "a", "WARN cache 7 is cold")
	add(2*time.Hour, "a", "WARN cache 3 is cold")
	return entries
}

func TestLogs(t *testing.T) {
	t.Parallel()
	b := open(t, Settings{Loki: loki(t, shopLogs())})
	tooltest.Has(t, tooltest.Call(t, b, "logs_discover", `{}`).Text, "service_name")
	tooltest.Has(t, tooltest.Call(t, b, "logs_query", `{"query": "{service_name=\"payments\"}"}`).Text,
		"8812 failed: gateway timeout [and 11 alike]\npayments", "502 [pod b]\n", "429 [pod b]\n", "app:[redacted]@db", "!Only the newest")
	tooltest.Has(t, tooltest.Call(t, b, "logs_query", `{"query": "sum(count_over_time({service_name=\"payments\"}[1h]))"}`).Text, "{} 16")
	tooltest.Has(t, tooltest.Call(t, b, "logs_query", `{"query": "{service_name=\"other\"}"}`).Text, "No data")
	_, err := tooltest.Try(t, b, "logs_query", `{"query": "{service"}`)
	tooltest.Has(t, err, "syntax error")
}

func TestAFloodOfLinesIsDatedByItsFirst(t *testing.T) {
	t.Parallel()
	began := time.Now().UTC().Add(-50 * time.Minute)
	var entries []entry
	for i := range 2500 {
		entries = append(entries, entry{began.Add(time.Duration(i) * time.Second), shop.Healthy, "a", "ERROR no route to host"})
	}
	b := open(t, Settings{Prometheus: Backend{URL: shop.Start(t).Prometheus}, Loki: loki(t, entries)})
	tooltest.Has(t, tooltest.Call(t, b, "investigate", `{"service": "catalog"}`).Text, began.Format("15:04")+"): ERROR no route")
}

func TestAChattyPodDoesNotBuryOneThatCrashes(t *testing.T) {
	t.Parallel()
	now := time.Now()
	entries := []entry{{now.Add(-50 * time.Minute), "api", "api-7", "panic: nil map"}}
	for i := range 2 * maxLinesRead {
		user := strings.Map(func(r rune) rune { return r - '0' + 'a' }, strconv.Itoa(i)) // no two lines fold
		entries = append(entries, entry{now.Add(-time.Duration(i+2) * time.Second), "api", "api-1", "error: no user " + user})
	}
	b := open(t, Settings{Loki: loki(t, entries)})
	tooltest.Has(t, tooltest.Call(t, b, "logs_query", `{"query": "{service_name=\"api\"}", "limit": 20}`).Text,
		"panic: nil map [pod api-7]", "the gravest were kept", "Only the newest 1000 lines")
}
