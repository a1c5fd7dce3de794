package connections_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/internal/experts"
	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/convtest"
	"github.com/weft/weft/internal/testkit/oauthtest"
	"github.com/weft/weft/internal/testkit/tooltest"
	"github.com/weft/weft/store"
)

const (
	question = "@weft who am I on pages?"
	isOps    = "You are the ops expert"
)

var has = tooltest.Has

// A world has the server "pages", which the ops expert asks who it is.
type world struct {
	*convtest.World
	t     *testing.T
	pages *oauthtest.Server
}

func serversFile(url, auth string) string {
	return fmt.Sprintf(`{"mcpServers": {"pages": {"url": %q, "auth": %q, "experts": ["ops"], "allow": ["whoami"]}}}`, url, auth)
}

func dispatch(task string) modelsim.Reply {
	return modelsim.Use(experts.DispatchTool, fmt.Sprintf(`{"targetExpertId": "ops", "task": %q, "final": true}`, task))
}

func options(pages *oauthtest.Server, auth string, env map[string]string) convtest.Options {
	repeat := func(r modelsim.Request) modelsim.Reply { return modelsim.Say(r.Last().Text) }
	return convtest.Options{
		Env: env, Files: map[string]string{"mcp.json": serversFile(pages.URL, auth)},
		Rules: []modelsim.Rule{
			{When: func(r modelsim.Request) bool { return r.Last().Tool != "" }, Func: repeat},
			{System: isOps, Asked: "Write", Tool: "pages_create_page", Reply: modelsim.Use("pages_create_page", `{}`)},
			{System: isOps, Tool: "pages_whoami", Reply: modelsim.Use("pages_whoami", `{}`)},
			{System: isOps, Tool: "pages_sign_in", Reply: modelsim.Use("pages_sign_in", `{}`)},
			{System: isOps, Reply: modelsim.Say("I have no tool for pages.")},
			{Asked: "approved this call", Func: repeat},
			{Asked: "every hour", Reply: modelsim.Use("schedule_task", `{"prompt": "who am I on pages?", "cron": "0 * * * *"}`)},
			{Asked: "make a page", Reply: dispatch("Write")},
			{Asked: "on pages", Reply: dispatch("Look")},
		},
	}
}

func start(t *testing.T, auth string, env map[string]string) world {
	t.Parallel()
	pages := oauthtest.Start(t)
	return world{convtest.Start(t, options(pages, auth, env)), t, pages}
}

// signIn clicks Connect and signs in at the form's link. It returns the address that the browser ends on.
func (w world) signIn(p convtest.Person, account string) string {
	w.t.Helper()
	w.Idle()
	p.Click("Connect")
	for _, block := range p.Modal("Sign in to pages").Blocks {
		if block.Type == "actions" {
			p.Click("Sign in")
			return w.pages.SignIn(block.Elements[0].URL, account)
		}
	}
	w.t.Fatal("the form has no link")
	return ""
}

// connect takes a person from a first question to its answer.
func (w world) connect(p convtest.Person, account string) convtest.Thread {
	w.t.Helper()
	th := p.Say(question)
	th.Expect("must first sign in to pages")
	p.Submit("Address", w.signIn(p, account))
	th.Expect("whoami as " + account)
	w.Idle()
	return th
}

// everything returns all that the model, Slack, the log and a backup have seen.
func (w world) everything() string {
	var backup bytes.Buffer
	if _, err := store.Backup(w.t.Context(), w.Store, &backup); err != nil {
		w.t.Fatal(err)
	}
	unpacked, err := gzip.NewReader(&backup)
	if err != nil {
		w.t.Fatal(err)
	}
	stored, _ := io.ReadAll(unpacked)
	has(w.t, string(stored), "oauth/account/")
	return fmt.Sprint(w.Model.Requests(), w.Posted(), w.Log(), string(stored))
}

func TestEachPersonActsAsThemselves(t *testing.T) {
	t.Parallel()
	pages := oauthtest.Start(t)
	convtest.Engines(t, options(pages, "person", nil), func(t *testing.T, cw *convtest.World) {
		w := world{cw, t, pages}
		th := w.connect(w.Ben, "ben@pages")
		if replies := th.Replies(); len(replies) != 2 || len(replies.With("[Connect]")) != 0 || len(w.Chen.Private()) != 0 {
			t.Errorf("want a word of waiting, an answer and no public button:\n%s", replies.Content())
		}

		w.Chen.Reply(th, "@weft and who am I on pages?") // Ben's thread lends Chen nothing
		w.Chen.Told("connect your account")
		w.Chen.Submit("Address", w.signIn(w.Chen, "chen@pages"))
		th.Expect("whoami as chen@pages")
		w.Ben.Say(question).Expect("whoami as ben@pages")

		writing := w.Ben.Say("@weft make a page")
		w.Ana.ClickOn(writing.Expect("Approve"), "Approve")
		writing.Expect("create_page as ben@pages")

		if leaked := pages.Leaked(w.everything()); leaked != nil {
			t.Errorf("tokens got out: %v", leaked)
		}
	})
}

func TestTheBrainIsToldWhichExpertHasAServer(t *testing.T) {
	w := start(t, "person", nil)
	w.Ben.Say(question).Expect("must first sign in to pages")
	var told []string
	for line := range strings.Lines(w.Model.Requests()[0].System) {
		if strings.Contains(line, "connected services: pages") {
			told = append(told, line)
		}
	}
	if len(told) != 1 || !strings.HasPrefix(told[0], "- ops:") {
		t.Errorf("the experts with the server are %q", told)
	}
}

func TestAPastedAddressMustBeOnesOwn(t *testing.T) {
	w := start(t, "person", nil)
	bens, chens := w.Ben.Say(question), w.Chen.Say(question)
	bensAddress, chensAddress := w.signIn(w.Ben, "ben@pages"), w.signIn(w.Chen, "chen@pages")
	for pasted, want := range map[string]string{
		bensAddress:              "someone else's sign-in",
		"https://pages.example/": "not the address that a sign-in ends on",
		strings.Replace(chensAddress, "state=", "state=X", 1):        "expired or was used",
		strings.Replace(chensAddress, "iss=", "iss=other", 1):        "did not come from the sign-in page",
		strings.Replace(chensAddress, "code=", "error=denied&c=", 1): "did not complete the sign-in (denied)",
	} {
		w.Chen.Submit("Address", pasted)
		w.Until(want, func() bool {
			form, _ := w.Slack.Modal(w.Chen.ID)
			return strings.Contains(form.Errors["address"], want)
		})
	}
	has(t, chens.Replies().Content(), "!whoami")

	w.Ben.Submit("Address", " <"+strings.TrimPrefix(bensAddress, "http://")+"> ")
	bens.Expect("whoami as ben@pages")
	w.Chen.Submit("Address", strings.Replace(chensAddress, "code=", "code=X", 1))
	has(t, w.Expect("did not complete the sign-in").Content(), "[Connect]", "!code_verifier")
	has(t, chens.Replies().Content(), "!whoami")
}

func TestASignInAndItsTokensOutliveARestart(t *testing.T) {
	w := start(t, "person", nil)
	th := w.Ben.Say(question)
	address := w.signIn(w.Ben, "ben@pages")
	w.Idle()
	w.Restart()
	w.Ben.Submit("Address", address)
	th.Expect("whoami as ben@pages")
	w.Idle()
	w.Restart()
	w.Ben.Say(question).Expect("whoami as ben@pages")

	w.Stop()
	w.Env["CONNECTIONS_KEY"] = "another key than before"
	w.StartBot()
	w.connect(w.Ben, "ben@pages")
}

func TestReplicasSpendARefreshTokenOnce(t *testing.T) {
	t.Parallel()
	convtest.Engines(t, convtest.Options{Stopped: true}, func(t *testing.T, cw *convtest.World) {
		w := world{cw, t, oauthtest.Start(t)}
		w.Model.Add(options(w.pages, "person", nil).Rules...)
		tooltest.Write(t, w.ConfigDir, "mcp.json", serversFile(w.pages.URL, "person"))
		w.Env["MAX_TURNS"] = "4" // so that each replica takes some of the questions
		w.StartBot()
		w.StartBot()
		w.connect(w.Ben, "ben@pages")
		for round := 1; round <= 3; round++ {
			w.pages.Expire()
			var threads []convtest.Thread
			for range 6 {
				threads = append(threads, w.Ben.Say(question))
			}
			for _, th := range threads {
				has(t, th.Replies().Content(), "whoami as ben@pages")
			}
			if got := w.pages.Refreshes(); got != round {
				t.Fatalf("%d refreshes after %d expiries", got, round)
			}
		}
	})
}

func TestATokenIsRenewedWhenItsTimeIsUp(t *testing.T) {
	w := start(t, "person", nil)
	w.pages.SetLifetime(1)
	w.connect(w.Ben, "ben@pages")
	if w.pages.Refreshes() == 0 {
		t.Error("a token that was about to expire was not renewed")
	}

	w.pages.SetDown(true)
	has(t, w.Ben.Say(question).Replies().Content(), "!whoami as", "!sign in")
	w.pages.SetDown(false)
	w.Ben.Say(question).Expect("whoami as ben@pages") // an outage has not cost the account
}

func TestARevokedAccountIsAskedForAgain(t *testing.T) {
	w := start(t, "person", nil)
	w.connect(w.Ben, "ben@pages")
	w.pages.Revoke("ben@pages")
	w.connect(w.Ben, "ben@elsewhere")

	w.pages.Revoke("ben@elsewhere")
	w.Restart() // so that it is found out while listing the tools, and not in a call
	w.connect(w.Ben, "ben@pages")
}

func TestHomeConnectsAndDisconnects(t *testing.T) {
	w := start(t, "person", nil)
	w.Ben.Home("Connections", "pages", "not connected")
	w.Ben.Submit("Address", w.signIn(w.Ben, "ben@pages"))
	w.Expect("pages is connected")
	w.Idle()
	home, _ := w.Slack.Home(w.Ben.ID)
	has(t, home.Content(), "[Disconnect]")
	has(t, w.Chen.Home("not connected").Content(), "![Disconnect]")

	w.Ben.Click("Disconnect")
	w.Ben.Home("not connected")
	if w.pages.Authorized("ben@pages") {
		t.Error("the tokens were not revoked")
	}
	w.connect(w.Ben, "ben@pages")

	if err := os.Remove(filepath.Join(w.ConfigDir, "mcp.json")); err != nil {
		t.Fatal(err)
	}
	w.Ben.Home("no longer used")
	w.Ben.Click("Disconnect")
	w.Idle()
	home, _ = w.Slack.Home(w.Ben.ID)
	has(t, home.Content(), "!Connections")
	w.Ana.Slash("/weft audit")
	w.Ana.Told("ben  connect  pages", "ben  disconnect  pages")
}

func TestTokensDoNotFollowAnEditOfTheAddress(t *testing.T) {
	w := start(t, "person", nil)
	w.connect(w.Ben, "ben@pages")
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the new address got a request, with %q", r.Header.Get("Authorization"))
	}))
	defer other.Close()
	tooltest.Write(t, w.ConfigDir, "mcp.json", serversFile(other.URL, "person"))
	w.Ben.Say(question).Expect("must first sign in")
}

func TestAnAdminConnectsASharedAccount(t *testing.T) {
	w := start(t, "shared", nil)
	bens, chens := w.Ben.Say(question), w.Chen.Say(question)
	has(t, bens.Replies().Content(), "an admin must first sign in")
	buttons := w.Posted().With("[Connect]")
	if len(buttons) != 1 || buttons[0].Channel != w.Slack.DM(w.Ana.ID) {
		t.Fatalf("want one button, in the admin's DM:\n%s", buttons.Content())
	}
	w.Ana.Submit("Address", w.signIn(w.Ana, "team@pages"))
	bens.Expect("whoami as team@pages")
	chens.Expect("whoami as team@pages")
	has(t, w.Ben.Home("one account for everyone").Content(), "![Disconnect]")
	w.Ana.Home("one account for everyone", "[Disconnect]")
}

func TestSchedulesUseTheirOwnersAccountAndAlertsNobodys(t *testing.T) {
	w := start(t, "person", map[string]string{"SCHEDULE_POLL_INTERVAL": "20ms"})
	w.connect(w.Chen, "chen@pages")
	plan := w.Ben.Say("@weft check every hour")
	w.Ben.ClickOn(plan.Expect("Schedule this request"), "Schedule")
	plan.Expect("is set")

	w.Advance(time.Hour)
	has(t, w.Expect("connect your account", "[Connect]").Content(), "pages")
	w.Until("a DM to the schedule's owner", func() bool {
		buttons := w.Posted().With("[Connect]")
		return buttons[len(buttons)-1].Channel == w.Slack.DM(w.Ben.ID)
	})
	w.Ben.Submit("Address", w.signIn(w.Ben, "ben@pages"))
	w.Idle()
	w.Advance(time.Hour)
	w.Expect("whoami as ben@pages")

	monitor := w.Add(slacksim.User{Name: "monitor", BotID: "BMONITOR"})
	w.Chen.Say("@weft watch alerts from @monitor").Expect("each new alert")
	monitor.Say("[FIRING] errors on pages").Expect("I have no tool for pages.")
}

func TestWithAPublicAddressTheBrowserComesStraightBack(t *testing.T) {
	w := start(t, "person", map[string]string{"PUBLIC_URL": "https://weft.example.com/"})
	th := w.Ben.Say(question)
	address := w.signIn(w.Ben, "ben@pages")
	has(t, address, "https://weft.example.com/oauth/callback?")
	has(t, w.Ben.Modal("Sign in to pages").Content(), "!Address")
	visit := func(address string) string {
		page := httptest.NewRecorder()
		w.Bot.App.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, address, nil))
		return fmt.Sprint(page.Code, " ", page.Header().Get("Content-Type"), " ", page.Body)
	}
	has(t, visit(regexp.MustCompile(`state=\w+`).ReplaceAllString(address, "state=x")), "400 text/plain")

	w.pages.SetDown(true)
	visit(address)
	w.Expect("did not complete")
	w.pages.SetDown(false)
	has(t, visit(address), "400", "used already")

	w.Slack.CloseModal(w.Ben.ID)
	address = w.signIn(w.Ben, "ben@pages")
	has(t, visit(address), "200 text/plain", "for the Slack user ben")
	th.Expect("whoami as ben@pages")
	w.Ben.Modal("pages is connected")
	has(t, visit(address), "400", "used already")
}

func TestAnAnswerThatFailsAfterTheSignInCanBeRetried(t *testing.T) {
	t.Parallel()
	pages := oauthtest.Start(t)
	opts := options(pages, "person", nil)
	failOnce := modelsim.Rule{Asked: "sign-in is done", Times: 1, Reply: modelsim.Reply{Status: http.StatusBadRequest}}
	opts.Rules = append([]modelsim.Rule{failOnce}, opts.Rules...)
	w := world{convtest.Start(t, opts), t, pages}
	th := w.Ben.Say(question)
	w.Ben.Submit("Address", w.signIn(w.Ben, "ben@pages"))
	w.Chen.ClickOn(th.Expect("[Retry]"), "Retry")
	th.Expect("whoami as ben@pages")
}

func TestAForgottenThreadIsNotCarriedOn(t *testing.T) {
	w := start(t, "person", nil)
	th := w.Ben.Say(question)
	address := w.signIn(w.Ben, "ben@pages")
	w.Ben.Reply(th, "@weft forget")
	w.Idle()
	w.Ben.Submit("Address", address)
	w.Expect("pages is connected")
	has(t, th.Replies().Content(), "!whoami")
}

func TestAServerThatRegistersNoClientsTakesTheOperators(t *testing.T) {
	w := start(t, "person", nil)
	has(t, w.Bot.App.Tools.Check(t.Context()), "sign-in (person) at http")
	w.pages.OnlyApp("weft-app", "its-secret", "http://localhost:47821/oauth/callback")
	has(t, w.Bot.App.Tools.Check(t.Context()), "create an OAuth app there")
	w.Ben.Say(question).Replies()
	w.Ben.Click("Connect")
	w.Ben.Modal("cannot start a sign-in", "create an OAuth app there")
	w.Slack.CloseModal(w.Ben.ID)

	app := `"oauth": {"clientId": "weft-app", "clientSecret": "its-secret"}, "auth"`
	file := strings.Replace(serversFile(w.pages.URL, "person"), `"auth"`, app, 1)
	tooltest.Write(t, w.ConfigDir, "mcp.json", file)
	w.connect(w.Ben, "ben@pages")

	w.pages.OnlyApp("weft-app", "its-next-secret", "http://localhost:47821/oauth/callback")
	tooltest.Write(t, w.ConfigDir, "mcp.json", strings.Replace(file, "its-secret", "its-next-secret", 1))
	w.pages.Expire()
	w.Ben.Say(question).Expect("whoami as ben@pages")
}
