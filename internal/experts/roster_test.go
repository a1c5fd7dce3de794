package experts

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	name = filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func find(team *Team, id string) (Expert, bool) {
	if i := slices.IndexFunc(team.Experts, func(e Expert) bool { return e.ID == id }); i >= 0 {
		return team.Experts[i], true
	}
	return Expert{}, false
}

func TestFilesTakeEffectWithoutARestart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	roster := NewRoster(dir)
	builtIn, _ := find(roster.Current(), "ops")

	write(t, dir, "experts/Billing.MD", "\ufeff---\r\nDuties: Invoices: refunds too\r\ntools: [mcp:stripe]\r\nchannels: #finance, C012\r\npeople: @oncall\r\ntimeout: 90s\r\n---\r\nBe exact.\r\n")
	write(t, dir, "experts/ops.md", "---\nmodel: small\n---\n")
	write(t, dir, "experts/data.md", "---\nenabled: false\n---\n")
	write(t, dir, "experts/README.md", "Our experts.")
	team := roster.Current()
	billing, _ := find(team, "billing")
	if diff := cmp.Diff(Expert{
		ID: "billing", Duties: "Invoices: refunds too", Tools: []string{"mcp:stripe"}, Channels: []string{"#finance", "C012"}, People: []string{"@oncall"},
		Timeout: 90 * time.Second, Enabled: true, Prompt: "Be exact.", Source: filepath.Join(dir, "experts", "Billing.MD"),
	}, billing); diff != "" {
		t.Errorf("billing (-want +got):\n%s", diff)
	}
	if ops, _ := find(team, "ops"); ops.Model != "small" || ops.Prompt != builtIn.Prompt || !slices.Equal(ops.Tools, builtIn.Tools) {
		t.Errorf("an override of one field gives %+v", ops)
	}
	if _, on := find(team, "data"); on || len(team.Problems) > 0 || len(team.Experts) != 4 {
		t.Errorf("team = %+v", team)
	}
}

func TestABrokenFileNeverOpensAnExpertToEveryone(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"---\nusers: U1\n---\n":                    `"users" is not a field`,
		"---\nchannels:\n  - #ops\n---\n":          "channels is empty",
		"---\nchannels:\n  - C1\n  - #ops\n---\n":  "channels is empty",
		"---\npeople: []\n---\n":                   "people is empty",
		"---\npeople: U1\n":                        "---",
		"people: U1\n":                             "must start with front matter",
		"---\nid: other\n---\n":                    "must be named other.md",
		"---\ntimeout: 30\n---\n":                  "such as 90s",
		"---\nduties: ''\n---\n":                   "duties must say",
		"---\n---\n" + strings.Repeat("x", 70_000): "larger than 64 KB",
	} {
		dir := t.TempDir()
		write(t, dir, "experts/ops.md", text)
		team := NewRoster(dir).Current()
		if ops, on := find(team, "ops"); on || len(team.Problems) != 1 || !strings.Contains(team.Problems[0].Err.Error(), want) {
			t.Errorf("%.40q: ops = %q, problems = %v; want %q", text, ops.Channels, team.Problems, want)
		}
	}
}

func TestLibrary(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	manual := fstest.MapFS{"store.md": {Data: []byte("# Store\n\n## Backups\n\n```\n# not a heading\n```\nRun weft backup.\n")}}
	tools := NewLibrary(manual, dir, strings.NewReplacer("hunter2", "[hidden]").Replace).Tools()
	check := func(tool int, args string, want string) {
		t.Helper()
		result, err := tools[tool].Run(t.Context(), []byte(args))
		if got := fmt.Sprint(result.Text, err); !strings.Contains(got, want) {
			t.Errorf("%s gave %q, want %q in it", args, got, want)
		}
	}
	check(0, `{"query":"run a backup"}`, "[Source: manual/store.md > Backups, from line 3]\n## Backups\n\n```\n# not a heading\n```\nRun weft backup.")
	check(0, `{"query":"数据库切换"}`, "Nothing matches")

	write(t, dir, "knowledge/db/手册.md", "# 主从切换\n数据库故障时先切换到备库，密码 hunter2。\n")
	write(t, dir, "knowledge/photo.png", "\x89PNG\r\n\x1a\n\x00\x00")
	check(0, `{"query":"数据库怎么切换"}`, "[Source: knowledge/db/手册.md > 主从切换, from line 1]\n# 主从切换\n数据库故障时先切换到备库，密码 [hidden]")
	check(0, `{"query":"photo"}`, "not searched: 1, such as knowledge/photo.png")
	check(1, `{"source":"knowledge/db/手册.md","search":"密码"}`, "密码 [hidden]")
	check(1, `{"source":"knowledge/../mcp.json"}`, "there is no source")
}

func TestSearchLeavesOutLongLinksAndWeakMatches(t *testing.T) {
	t.Parallel()
	text, sources := NewLibrary(fstest.MapFS{
		"oncall.md": {Data: []byte("# Checkout\nIts owner is the shop team.\n\n[board]: https://example.com/?" + strings.Repeat("x", 500))},
		"skills.md": {Data: []byte("# Skills\nA team installs skills.")},
	}, "", strings.Clone).folder.get().search("checkout owner team")
	if len(sources) != 1 || len(text) > 200 {
		t.Errorf("found:\n%s", text)
	}
}

func TestCuttingLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		page := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"# A", "## 乙", "```", "", "text", strings.Repeat("long ", 300)})).Draw(t, "lines"), "\n")
		var got []string
		for _, p := range cut("page", page) {
			got = append(got, strings.Fields(p.text)...)
		}
		if !slices.Equal(got, strings.Fields(page)) {
			t.Fatalf("passages hold %q", got)
		}
	})
}

func BenchmarkSearch(b *testing.B) {
	for _, n := range []int{50, 500} {
		b.Run(fmt.Sprint(n, "files"), func(b *testing.B) {
			dir := b.TempDir()
			for i := range n {
				write(b, dir, fmt.Sprintf("knowledge/%d.md", i), strings.Repeat(fmt.Sprintf("## Step\n%s service%d\n", strings.Repeat("Drain the node and restart the pods. ", 20), i), 10))
			}
			library := NewLibrary(fstest.MapFS{}, dir, strings.Clone)
			library.Problems()
			for b.Loop() {
				library.folder.get().search("restart service7")
			}
		})
	}
}
