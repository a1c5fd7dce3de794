package document

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/testkit/storetest"
)

var ana, bo, cy = Person{"U1", "Ana"}, Person{"U2", "Bo"}, Person{"U3", "Cy"}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func blank(template string) *Document {
	t := must(builtinTemplates().Find(template, i18n.English))
	return must(New(Place{"C1", "1.0"}, "Queue", t, ana, i18n.English, 10))
}

// A desk is one stored document.
type desk struct {
	testing.TB
	Library
	id    string
	edits int
}

func newDesk(t testing.TB, template string) *desk {
	d, l := blank(template), Library{storetest.Open(t)}
	if err := l.Create(t.Context(), d); err != nil {
		t.Fatal(err)
	}
	return &desk{TB: t, Library: l, id: d.ID()}
}

func (k *desk) doc() *Document { return must(k.Load(k.Context(), k.id)) }

func (k *desk) write(section int, text string, by Person) Change {
	k.Helper()
	k.edits++
	base := must(k.doc().Section(section)).Rev
	_, c, err := k.Write(k.Context(), k.id, Edit{fmt.Sprint(k.edits), section, base, text, by})
	if err != nil {
		k.Fatal(err)
	}
	return c
}

func wantErr(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error = %v, want one with %q", err, part)
	}
}

func TestStateFollowsText(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]State{
		" \n\u3000":                        Empty,
		"## Summary":                       Empty,
		"We will use Redis.":               Drafted,
		"我们将使用 Redis。":                     Drafted,
		"Owner: TBD":                       Placeholder,
		"负责人：待定":                           Placeholder,
		"这里待补充。":                           Placeholder,
		"等待定时任务完成。":                        Drafted,
		"We build a todo app.":             Drafted,
		"- one\n- ...":                     Placeholder,
		"……":                               Placeholder,
		"It waits... and then it retries.": Drafted,
		"```go\n...\n// TODO\n```":         Drafted,
		"Run `go test ./...` or `TBD`":     Drafted,
		"    ...":                          Drafted,
		"| a |\n|---|\n| tbd |":            Placeholder,
		"<!-- TODO -->":                    Placeholder,
	} {
		d := blank("")
		s := d.Sections[0]
		d.set(s, Revision{Text: must(d.accept(s, text))})
		if s.State() != want {
			t.Errorf("%q is %s, want %s", text, s.State().Phrase().En, want.Phrase().En)
		}
	}
}

func TestTidy(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"\ufeff## 2. Risks\r\n\r\nNone.\r\n": "None.",
		"Big\n===\ntext\n## Small":           "### Big\ntext\n#### Small",
		"```sh\n# not a heading":             "```sh\n# not a heading\n```",
		"a\n\n~~~~":                          "a\n\n~~~~\n~~~~",
		"```\n\n\nx":                         "```\n\n\nx\n```",
		"#### Deep":                          "#### Deep",
	} {
		if got := tidy(text, "Risks"); got != want {
			t.Errorf("tidy(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTidyKeepsAHeadingThatDiffersFromTheTitleByANumber(t *testing.T) {
	t.Parallel()
	for title, text := range map[string]string{"1.2": "### 1.2.1\nFixed.", "2026 goals": "### 2025 goals\nMet."} {
		if got := tidy(text, title); got != text {
			t.Errorf("under %q, %q became %q", title, text, got)
		}
	}
}

func TestFind(t *testing.T) {
	t.Parallel()
	d := blank("design doc")
	for name, want := range map[string]string{
		"2": "Problem", "第２节": "Problem", "section 2": "Problem", "§2": "Problem", "2. problem": "Problem",
		"“RISKS”": "Risks and rollout", "design": "Design",
	} {
		if s, err := d.Find(name); err != nil || s.Title != want {
			t.Errorf("Find(%q) = %v, %v, want %s", name, s, err, want)
		}
	}
	for name, want := range map[string]string{"and": "could mean 3. Goals", "9": "no section", "": "no section"} {
		_, err := d.Find(name)
		wantErr(t, err, want)
	}
}

func TestOutlineNeverDropsText(t *testing.T) {
	t.Parallel()
	d := blank("")
	d.set(d.Sections[1], Revision{Text: "History."})
	wantErr(t, d.SetOutline([]Heading{{Title: "Summary"}}), "“Background” cannot be removed")
	if err := d.SetOutline([]Heading{{Title: "Cost"}, {Title: "Past", Was: "background"}}); err != nil {
		t.Fatal(err)
	}
	if got, want := d.Markdown(), "# Queue\n\n## Cost\n\n## Past\n\nHistory.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := d.SetOutline([]Heading{{Title: "Past"}, {Title: "Long ago", Was: "Past"}}); err != nil {
		t.Fatal(err)
	}
	if got, want := d.Markdown(), "# Queue\n\n## Past\n\n## Long ago\n\nHistory.\n"; got != want {
		t.Errorf("with a title used anew, got %q, want %q", got, want)
	}
}

func TestPace(t *testing.T) {
	t.Parallel()
	ready := func() *Document {
		d := blank("")
		d.Brief = Brief{"memo", "us", "decide", "none"}
		for _, s := range d.Sections {
			d.set(s, Revision{Text: "Done."})
		}
		return d
	}
	play := func(d *Document, rounds int) (trace string) {
		for range rounds {
			trace += "CRTD"[d.Stage : d.Stage+1]
			if d.EndRound() == Overdue {
				trace += "?"
			}
		}
		return trace
	}
	disputed, back := ready(), ready()
	disputed.Raise(Dispute{Topic: "date"})
	back.Move(Testing)
	back.Move(Refinement)
	for want, d := range map[string]*Document{"CCCRRRRRTTTT": ready(), "CCC?CCCCCCCCC": blank(""), "RRRRRRRRRRRR": back} {
		if got := play(d, 12); got != want {
			t.Errorf("stages = %s, want %s", got, want)
		}
	}
	got := play(disputed, 4)
	disputed.Settle("Date")
	if got += play(disputed, 2); got != "CCC?CCR" {
		t.Errorf("with a dispute, stages = %s", got)
	}

	d := ready()
	d.Round, d.Stage = 9, Testing
	d.RecordTest(d.Rev, []Finding{{2, "unclear"}})
	got = play(d, 1)
	d.set(d.Sections[1], Revision{Text: "Clear."})
	if got += play(d, 2); got != "R?RT" {
		t.Errorf("after a failed test, stages = %s", got)
	}
}

func TestTemplates(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	put := func(name, text string) {
		name = filepath.Join(dir, "templates", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	put("PRD.MD", "\ufeff# Our PRD\r\n\r\n## Why\r\nSay why.\r\n```\r\n## code\r\n```\r\n## What\r\n")
	folder := WatchTemplates(dir)
	ts := folder.Get()
	for _, c := range []struct {
		text        string
		lang        i18n.Lang
		first, rest string
	}{
		{"Design Doc: Retry queue", i18n.English, "Summary", "Retry queue"},
		{"adr use Redis", i18n.Chinese, "背景", "use Redis"},
		{"复盘：支付故障", i18n.Chinese, "摘要", "支付故障"},
		{"prd 搜索", i18n.Chinese, "Why", "搜索"},
		{"designing for failure", i18n.English, "Summary", "designing for failure"},
	} {
		if got, rest := ts.Cut(c.text, c.lang); got.Parts[0].Title != c.first || rest != c.rest {
			t.Errorf("Cut(%q) starts with %q and leaves %q", c.text, got.Parts[0].Title, rest)
		}
	}
	if prd := ts["prd"]; len(prd.Parts) != 2 || prd.Kind != "Our PRD" {
		t.Errorf("prd = %+v", prd)
	}
	for _, name := range builtinTemplates().Names() {
		if all := builtinTemplates(); len(all[name].Parts) != len(all[name+".zh"].Parts) {
			t.Errorf("%s differs between languages", name)
		}
	}
	_, err := ts.Find("sonnet", i18n.English)
	wantErr(t, err, "decision-record, deployment, design-doc")

	put("runbook.md", "No headings.")
	put("memo.md", "## Ask")
	put("gbk.md", "## \xc4\xbf\xb1\xea")
	ts = folder.Get()
	if names := ts.Names(); len(ts.Problems()) != 2 || !slices.Contains(names, "memo") || slices.Contains(names, "runbook") {
		t.Errorf("after three more files, there are %v and the problems %v", names, ts.Problems())
	}
	for name, want := range map[string]string{"runbook": "a template needs", "gbk": "not UTF-8"} {
		_, err = New(Place{}, "Title", must(ts.Find(name, i18n.Chinese)), ana, i18n.English, 10)
		wantErr(t, err, want)
	}
}

func TestImport(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		"# Plan\nLead.\n## A\nx\n### A1\ny\n## B\n```\n## no\n```": {"Plan", "Introduction=Lead.", "A=x\n### A1\ny", "B=```\n## no\n```"},
		"# A\nx\n## A1\n# B":                      {"notes", "A=x\n### A1", "B="},
		"---\ntitle: Plan\n---\nA\n-\nx":          {"Plan", "A=x"},
		"---\ntitle: Plan\nowner: Kim\n---\n## A": {"Plan", "Introduction=```\ntitle: Plan\nowner: Kim\n```", "A="},
		"---\ntitle: Old\n---\n# New\n## A":       {"New", "Introduction=```\ntitle: Old\n```", "A="},
		"# [Plan](https://a.example)\n## See [RFC](https://b.example)\nx": {
			"Plan", "Introduction=[Plan](https://a.example)", "See RFC=See [RFC](https://b.example)\n\nx",
		},
		"#\u00a0Plan\n\n# A\nx":             {"Plan", "A=x"},
		"\ufeffJust text.\r\n":              {"notes", "Introduction=Just text."},
		"---\n## A\nx\n\n---\n## B\ny":      {"notes", "Introduction=---", "A=x\n\n---", "B=y"},
		"---\n\nOne.\n\n---\n\nTwo.":        {"notes", "Introduction=---\n\nOne.\n\n---\n\nTwo."},
		"# C\\# *and* `Go`\n\n## R&amp;D\n": {"C# and Go", "R&D="},
	} {
		draft, d := must(ReadDraft(i18n.English, File{Name: "notes.md", Markdown: text})), blank("")
		if err := d.Import(draft, ana, false); err != nil {
			t.Fatal(err)
		}
		got := []string{draft.Title}
		for _, s := range d.Sections {
			got = append(got, s.Title+"="+s.Text)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
	for text, want := range map[string]string{" ": "no text", strings.Repeat(">", 50_000): "too deeply", strings.Repeat("x", MaxBytes+1): "too long"} {
		_, err := ReadDraft(i18n.English, File{Name: "notes.md", Markdown: text})
		wantErr(t, err, want)
	}

	d := blank("adr")
	if err := d.Import(must(ReadDraft(i18n.English, File{Name: "a.md", Markdown: "## decision\nRedis."})), ana, true); err != nil {
		t.Fatal(err)
	}
	if got := d.Labels(d.Sections); got != "1. Decision, 2. Context, 3. Options, 4. Consequences" {
		t.Errorf("onto a template: %s", got)
	}
}

func TestChoosingPoints(t *testing.T) {
	t.Parallel()
	const free = "free-form"
	for message, want := range map[string]string{
		"keep 1,4,7":                             "[[1] [4] [7]] -",
		"Keep #1, #4 and #7.":                    "[[1] [4] [7]] -",
		"drop 2-7":                               "[[1] [8]] -",
		"keep 1 to 3; remove 2 (obvious)":        "[[1] [3]] -",
		"keep 1\ncombine 5 and 8":                "[[1] [5 8]] -",
		"keep 1, merge 5+8, merge 2 with 8":      "[[1] [2 5 8]] -",
		"keep 2, 9–10":                           "[[2]] [[9] [10]]",
		"drop all but 3":                         "[[3]] []",
		"keep all except 2-12":                   "[[1]] [[13]]",
		"保留１、４，７":                                "[[1] [4] [7]] -",
		"保留第1到3条，删掉2。合并5和8":                      "[[1] [3] [5 8]] -",
		"1和4保留，5和8合并":                            "[[1] [4] [5 8]] -",
		"保留1，5和8合并":                              free,
		"keep 14":                                "There is no point 14",
		"combine 8 and 9":                        "different lists",
		"keep 1 but make it shorter":             free,
		"don't keep 1":                           free,
		"keep 1?":                                free,
		"keep 1 (only if 2 goes)":                free,
		"keep going":                             free,
		"1, 4":                                   free,
		"keep":                                   free,
		"combine 5":                              free,
		"keep 1-9999":                            free,
		"keep 1.5":                               free,
		"keep 123456789012345678901234567890123": free,
	} {
		d := blank("")
		must(d.Propose("a", d.Sections[0], slices.Repeat([]string{"x"}, 8)))
		must(d.Propose("b", d.Sections[1], slices.Repeat([]string{"y"}, 5)))
		got := free
		if picks := ParsePicks(message); picks != nil {
			got = chosen(d, picks)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q chose %s, want %s", message, got, want)
		}
	}
}

func chosen(d *Document, picks []Pick) string {
	if err := d.Choose(picks, false); err != nil {
		return err.Error()
	}
	var lists []string
	for _, l := range d.Lists {
		groups := l.Chosen()
		if groups == nil {
			lists = append(lists, "-")
			continue
		}
		numbers := make([][]int, len(groups))
		for i, group := range groups {
			for _, p := range group {
				numbers[i] = append(numbers[i], p.N)
			}
		}
		lists = append(lists, fmt.Sprint(numbers))
	}
	return strings.Join(lists, " ")
}

func TestImportTakesEveryFile(t *testing.T) {
	t.Parallel()
	got := must(ReadDraft(i18n.English,
		File{Name: "a.docx", Title: "Plan", Subtitle: "For *Q3*", Markdown: "# Goal\nShip."},
		File{Name: "b.md", Markdown: "# Costs\n## Staff\nTwo."},
		File{Name: "notes.md", Markdown: "Call Kim."}))
	want := Draft{Title: "Plan", Named: true, Parts: []Part{
		{Title: "Introduction", Text: `For \*Q3\*`}, {Title: "Goal", Text: "Ship."},
		{Title: "Costs", Text: "From b.md."}, {Title: "Staff", Text: "Two."},
		{Title: "notes", Text: "Call Kim."},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestALaterKeepReplacesAnEarlierChoice(t *testing.T) {
	t.Parallel()
	for messages, want := range map[string]string{
		"keep 1,2/keep 5":         "[[5]] -",
		"combine 1 and 2/保留5":     "[[5]] -",
		"drop 5/keep all but 1":   "[[2] [3] [4] [5]] [[6] [7] [8] [9] [10]]",
		"keep 1,2/also keep 5":    "[[1] [2] [5]] -",
		"保留1/再保留5":                "[[1] [5]] -",
		"keep 1,2/drop 2":         "[[1]] -",
		"keep 1,2/keep 7":         "[[1] [2]] [[7]]",
		"keep 1,2/keep 3, keep 5": "[[3] [5]] -",
	} {
		d, got := blank(""), ""
		must(d.Propose("a", d.Sections[0], slices.Repeat([]string{"x"}, 5)))
		must(d.Propose("b", d.Sections[1], slices.Repeat([]string{"y"}, 5)))
		for message := range strings.SplitSeq(messages, "/") {
			got = chosen(d, ParsePicks(message))
		}
		if got != want {
			t.Errorf("%q chose %s, want %s", messages, got, want)
		}
	}
}

func TestSectionsThatShareALabelKeepTheirOwn(t *testing.T) {
	t.Parallel()
	const text = "A[^1]: [x][1], [1], [1](u) and `a[1]`.\n\n[^1]: note\n[1]: https://example.com"
	d := &Document{Sections: []*Section{{Text: text}, {Text: text}}}
	want := []Part{{Text: text}, {Text: "A[^1-2]: [x][1-2], [1][1-2], [1](u) and `a[1]`.\n\n[^1-2]: note\n[1-2]: https://example.com"}}
	if diff := cmp.Diff(want, d.Parts()); diff != "" {
		t.Error(diff)
	}
}
