package redact

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/weft/weft/internal/testkit/property"
)

func TestSecretsAreHiddenAndNothingElse(t *testing.T) {
	const secret = "Zq8mT4vLp2Xw9Kd7Rb5NcY3h"
	// What is between « and » must go. The rest must stay.
	for _, marked := range []string{
		"«xoxb-%s»", "«xapp-1-%s»", "key «sk-proj-%s».", "«ghp_%s»", "«eyJhbGciOiJI.%s.c2ln»", "«sk-abc***%.4s»",
		"https://hooks.slack.com/«services/T1/B2/%s»", "redis://:«%s»@cache:6379", "postgres://app:«p@%s»@db/x",
		"Authorization: Bearer «%s»", `"authorization": "Basic «%s»"`, "/login?token=«%s»&next=1",
		"«-----BEGIN RSA PRIVATE KEY-----\n%s\n-----END RSA PRIVATE KEY-----»\nnext",

		"DB_PASS=«%s»\nHOME=/root", "DB_PASSWORD=«a;b&%s»", "PGPASSWORD=«%s» psql", "MYSQL_PWD=«%s»",
		"export SMTP_PASS='«two %s»'", "DB_PASSWORD_PROD=«%s»", "AWS_SECRET_ACCESS_KEY = «%s»", "SECRET_KEY_BASE=«%s»",
		`["DB_PASS=«%s»","TZ=UTC"]`, `{"api_key": "«two words %s»"}`, `{\"secret\":\"«%s»\"}`, `{"dbPass":"«a\"%s»"}`,
		`"TZ=UTC\nDB_PASS=«%s»\nA=1"`, "password: «correct horse %s»\nuser: app", "the password: «swordfish%.0s» works",
		"password: «|\n  one\n  %s»\nuser: app", "client-key-data: «%s»", "X-Api-Key: «%s»", ":password => '«%s»'",
		"Server=db;Password=«%s»;Encrypt=true", "<password>«%s»</password>", "redis-server --requirepass «%s»",
		"curl -u admin:«%s» https://x.test", "数据库密码：«%s»，请保密", "got token: «%s» from cache",
		"STRIPE_KEY=«%s»", "REDIS_AUTH=«%s»", `{"auth": "«dXNlcjpwYXNz%.0s»"}`, `{"user":"a","pass":"«%s»"}`, "?sv=1&sig=«%s»",
		"https://«%s»@o1.ingest.test/1", "app:«%s»@tcp(db:3306)/x", "mysql -uroot -p«%s» db", "«npm_%[1]s%[1]s»",

		`"Env": ["DB_PASSWORD=«a&b;%s»","TZ=UTC"]`, "2027-01-01T10:00:00Z SECRET_KEY=«a)b,%s» set", "+DB_PASS=«a&%s»\n",
		"UID=app;DB_PWD=«%s»;PORT=1", "/v1?API_KEY=«%s»&page=2",
		"Authorization: «%s»\n", "-H 'Authorization: GenieKey «%s»'", "postgres://app:«a/b+%s»@db/pay",
		"**Password:** «%s»\n", "- **API key**: see the vault\n- **Token**: «%s»", "*DB_PASS:* `«%s»`",

		"data:\n  DSN: «%s»\nkind: Secret\nmetadata:\n  name: db", `{"data":{"dsn":"«%s»"},"kind":"Secret"}`,
		"items:\n- stringData:\n    app.ini: «|\n      a\n      %s»\n  kind: Secret", `{\"data\":{\"a\":\"«%s»\"},\"kind\":\"Secret\"}`,

		`{"name":"sid","value":"«%s»","domain":"x.test"}`, "sent sessionid=«%s»; theme=dark",
		"Cookie: «theme=dark; sid=%s»\nHost: x", "< set-cookie: «session=%s; Path=/»\r\n", `{"Cookie":["«sid=%s»"]}`,
		"map[Cookie:[«a=1; sid=%s»] Host:[x]]", "curl -H 'Cookie: «sid=%s»' x", "JSESSIONID=«%s»",

		"- name: DB_PASS\n  value: «%s»\n- name: TZ\n  value: UTC", "- name: API_TOKEN\r\n  value: \"«%s»\"\r\n",
		"- value: «%s»\n  name: DB_PASSWORD\n- value: UTC\n  name: TZ",
		`[{"name":"TZ","value":"UTC"},{"name":"DB_PASS","value":"«%s»"}]`,
		`{\"name\":\"DB_PASS\",\"value\":\"«%s»\"}`, "[map[name:DB_PASS value:«%s»]]",
		"{\n  \"Key\": \"db.password\",\n  \"Value\": \"«%s»\"\n}",
	} {
		marked = fmt.Sprintf(marked, secret)
		before, rest, _ := strings.Cut(marked, "«")
		hidden, after, _ := strings.Cut(rest, "»")
		got := Secrets(before + hidden + after)
		if want := before + Mark + after; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
		if again := Secrets(got); again != got {
			t.Errorf("a second pass makes %q of %q", again, got)
		}
	}
}

func TestColoursHideNoName(t *testing.T) {
	if got := Secrets("\x1b[36mtoken\x1b[0m=Zq8mT4vLp2Xw9Kd7 ok"); got != "token="+Mark+" ok" {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsNoSecretIsLeftAlone(t *testing.T) {
	for _, plain := range []string{
		`{"nextPageToken": "CiAKGjBpNDd2Nmp2Zml2"}`, "?page_token=Cg8Q2", `"NextToken": "AAMA-EFRSUR"`,
		`"continuationToken":"a1"`, "secret: not found", "Error: secret: not found", "invalid token: expired",
		"failed to get token: context deadline exceeded", "cannot fetch token: 400 Bad Request", "password: is required",
		"max_tokens=500", "http://cart:8080/a@b", "the token expired", "disk-usage-report-generator-7d9f8", "admin",
		"--- PASS: TestCart (0.01s)", "PWD=/home/app", "bypass=1", `"key": "PROJ-12"`, "use bearer authentication",
		"DB_PASSWORD_FILE=/run/secrets/db", "DB_PASSWORD=\nHOME=/root", "password= user=app", "password: ${DB_PASSWORD}",
		"DB_PASSWORD:  <set to the key 'password' in secret 'db'>", "secret:\n  secretName: db",
		`"secret": {"secretName": "db"}`, "automountServiceAccountToken: true", "existingSecret: db-login",
		"- name: DB_PASS\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password\n- value: UTC\n  name: TZ",
		`{"token":"not found"}`, "token: signature is invalid", "password: authentication failed for user app",
		"SORT_KEY=created_at", "PUBLIC_KEY=Zq8mT4vLp2Xw", "pass=12 fail=0", `"auth": "person"`, "auth: ServiceAccount",
		"GOOGLE_CREDENTIALS=/run/key1.json", `"sessionId":"Zq8mT4vLp2Xw"`, `"signature":"func Add(a, b int64)"`,
		"data:\n  TZ: UTC\nkind: ConfigMap", "mysql -p db", "authorization: denied by_the_admission_policy", "http://[::1]:80/@scope",
		"arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-AbCdEf",
	} {
		if got := Secrets(plain, "", "admin"); got != plain {
			t.Errorf("%q became %q", plain, got)
		}
	}
}

func TestKnownSecretsNeverSurvive(t *testing.T) {
	pieces := []string{"token", "DB_PASS", "name", "value", "Cookie", ":", "=", " ", `"`, `\`, "\n", "\r", "|", "[", "密"}
	noise := rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(s []string) string { return strings.Join(s, "") })
	property.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[A-Z0-9]{6,30}`).Draw(t, "secret")
		text := noise.Draw(t, "before") + secret + noise.Draw(t, "after")
		if got := Secrets(text, secret); strings.Contains(got, secret) {
			t.Fatalf("got %q", got)
		}
	})
}

func BenchmarkSecrets(b *testing.B) {
	for name, piece := range map[string]string{
		"logs":     `2026-03-01T10:00:00Z level=error msg="upstream timed out" path=/api/cart took=1.2s` + "\n",
		"one line": `{"name":"DB_PASS","value":"hunter2"},token=a1b2c3,value=`,
	} {
		for _, n := range []int{1000, 10_000} {
			text := strings.Repeat(piece, n)
			b.Run(fmt.Sprint(name, " ", n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Secrets(text, "first-secret", "second-secret")
				}
			})
		}
	}
}
