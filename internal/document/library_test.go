package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/weft/weft/internal/i18n"
	"github.com/weft/weft/internal/testkit/property"
	"github.com/weft/weft/internal/testkit/storetest"
	"github.com/weft/weft/store"
)

// Writers start from any past revision, add and remove lines, and save at the
// same moment. Every line that one of them added must be in the result.
func TestConcurrentEditsLoseNothing(t *testing.T) {
	t.Parallel()
	k, run := newDesk(t, ""), 0
	property.Check(t, func(t *rapid.T) {
		run++
		line := rapid.SampledFrom([]string{"a", "b", "c", "", "- d", "中文"})
		var bases []Revision
		for range 2 {
			c := k.write(1, strings.Join(rapid.SliceOfN(line, 0, 8).Draw(t, "base"), "\n"), ana)
			bases = append(bases, must(k.Revision(k.Context(), k.id, c.Rev)))
		}
		var added []string
		var edits []Edit
		for w := range rapid.IntRange(2, 4).Draw(t, "writers") {
			base := rapid.SampledFrom(bases).Draw(t, "from")
			lines := strings.Split(base.Text, "\n")
			for i := range rapid.IntRange(1, 3).Draw(t, "changes") {
				at := rapid.IntRange(0, len(lines)).Draw(t, "at")
				added = append(added, fmt.Sprintf("writer %d line %d", w, i))
				end := min(at+rapid.IntRange(0, 2).Draw(t, "replaced"), len(lines))
				if slices.ContainsFunc(lines[at:end], func(l string) bool { return strings.HasPrefix(l, "writer") }) {
					end = at
				}
				lines = slices.Replace(lines, at, end, added[len(added)-1])
			}
			edits = append(edits, Edit{fmt.Sprint(run, "/", w), 1, base.N, strings.Join(lines, "\n"), bo})
		}
		var wg sync.WaitGroup
		for _, e := range edits {
			wg.Go(func() {
				if _, _, err := k.Write(k.Context(), k.id, e); err != nil {
					k.Error(err)
				}
			})
		}
		wg.Wait()
		text := k.doc().Sections[0].Text
		for _, want := range added {
			if n := strings.Count(text, want); n != 1 {
				t.Fatalf("%q occurs %d times in\n%s", want, n, text)
			}
		}
	})
}

// together stores base, and then two texts that Bo and Cy both made from it.
func (k *desk) together(base, bos, cys string) (first, second Change) {
	k.Helper()
	from := k.write(1, base, ana)
	first = k.write(1, bos, bo)
	_, second, err := k.Write(k.Context(), k.id, Edit{fmt.Sprint("together", k.edits), 1, from.Rev, cys, cy})
	if err != nil {
		k.Fatal(err)
	}
	return first, second
}

func TestMerge(t *testing.T) {
	t.Parallel()
	const head, bos, cys = "| a | b |\n|---|---|\n", " ⟦clash: Bo’s version⟧", " ⟦clash: Cy’s version⟧"
	k := newDesk(t, "")
	for _, c := range []struct{ base, ours, theirs, want string }{
		{"a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"},
		{"a\nb", "A\nb", "a\nB", "A\nB"},
		{"a\nb\nc", "a\nc", "a\nb\nc\nd", "a\nc\nd"},
		{"a", "b", "b", "b"},
		{"- a\n- b\n- c", "- a\n- X\n- c", "- a\n- Y\n- c", "- a\n- X" + bos + "\n- Y" + cys + "\n- c"},
		{"a\nb", "a", "a\nB", "a\nB ⟦clash: Cy’s version of what Bo deleted⟧"},
		{"", "X", "Y\n\nZ", "X" + bos + "\n\nY ⟦clash: Cy’s version, from this line⟧\n\nZ ⟦clash: Cy’s version, to this line⟧"},
		{head + "| 1 | ? |\n| 2 | x |", head + "| 1 | May |\n| 2 | x |", head + "| 1 | June |\n| 2 | x |",
			head + "| 1 | May" + bos + " |\n| 1 | June" + cys + " |\n| 2 | x |"},
	} {
		_, second := k.together(c.base, c.ours, c.theirs)
		if got := k.doc().Sections[0].Text; got != c.want || second.Clash != strings.Contains(c.want, "⟦") {
			t.Errorf("from %q, %q and %q gave %q, %+v", c.base, c.ours, c.theirs, got, second)
		}
	}
}

func TestAClashBlocksSignOffUntilItsMarksAreGone(t *testing.T) {
	t.Parallel()
	k := newDesk(t, "")
	base := k.write(1, "Ship soon.\n\nEnd.", ana)
	k.write(1, "Ship in May.\n\nEnd.", bo)
	k.write(1, "Ship in May.\n\nThe end.", ana)
	if _, _, err := k.Write(t.Context(), k.id, Edit{"june", 1, base.Rev, "Ship in June.\n\nEnd.", cy}); err != nil {
		t.Fatal(err)
	}
	approve := func() error {
		s := k.doc().Sections[0]
		return s.Approve(ana, s.Rev)
	}
	text := k.doc().Sections[0].Text
	if !strings.HasPrefix(text, "Ship in May. ⟦clash: Bo’s version⟧\nShip in June. ⟦clash: Cy’s") {
		t.Errorf("text = %q", text)
	}
	k.write(1, text+" Really.", ana)
	wantErr(t, approve(), "two versions")
	k.write(1, "Ship in June.", ana)
	if err := approve(); err != nil {
		t.Error(err)
	}
	if _, _, err := k.Undo(t.Context(), k.id, "undo", 1, ana); err != nil {
		t.Fatal(err)
	}
	wantErr(t, approve(), "two versions")
}

func TestRevertTakesBackOnlyItsOwnChange(t *testing.T) {
	t.Parallel()
	k := newDesk(t, "")
	revert := func(c Change) (string, error) {
		k.edits++
		_, _, err := k.Revert(t.Context(), k.id, fmt.Sprint(k.edits), c, ana)
		return k.doc().Sections[0].Text, err
	}
	for _, c := range []struct{ base, bos, cys string }{{"a\n\nb", "A\n\nb", "a\n\nB"}, {"soon", "May", "June"}} {
		first, _ := k.together(c.base, c.bos, c.cys)
		if got, err := revert(first); got != c.cys || err != nil {
			t.Errorf("without Bo's change: %q, %v", got, err)
		}
		_, err := revert(first)
		wantErr(t, err, "took nothing back")

		_, second := k.together(c.base, c.bos, c.cys)
		if got, err := revert(second); got != c.bos || err != nil {
			t.Errorf("without Cy's change: %q, %v", got, err)
		}
	}
	may := k.write(1, "In May.", bo)
	k.write(1, "In May, for sure.", cy)
	_, err := revert(may)
	wantErr(t, err, "took nothing back")
}

func TestRevertGoesBackThroughChangesToOneLine(t *testing.T) {
	t.Parallel()
	k := newDesk(t, "")
	k.write(1, "In April.", ana)
	may, june := k.write(1, "In May.", bo), k.write(1, "In June.", cy)
	for i, c := range []Change{june, may} {
		if _, _, err := k.Revert(t.Context(), k.id, fmt.Sprint("revert", i), c, ana); err != nil {
			t.Fatal(err)
		}
	}
	if got := k.doc().Sections[0].Text; got != "In April." {
		t.Errorf("the section reads %q", got)
	}
}

func TestNewsTellsOfEveryChangeSinceTheLastLook(t *testing.T) {
	t.Parallel()
	k := newDesk(t, "")
	k.write(1, "Old.", bo)
	must(k.Update(t.Context(), k.id, func(d *Document) error { return d.Sections[0].Approve(ana, 1) }))
	if err := k.Looked(t.Context(), k.doc(), ana); err != nil {
		t.Fatal(err)
	}
	k.write(1, "Bo's.", bo)
	k.write(1, "Cy's.", cy)
	k.write(1, "Bo's again.", bo)
	k.write(1, "Ana's.", ana)
	must(k.Update(t.Context(), k.id, func(d *Document) error {
		d.Hear(Remark{ID: "2.0", By: ana, Text: "Hello."})
		d.Sections[0].Owner = cy
		d.Raise(Dispute{Topic: "date"})
		return errors.Join(d.Rename("Jobs"), d.SetOutline([]Heading{{Title: "Gist", Was: "Summary"}}))
	}))
	want := `The title became **Jobs**
The outline became 1. Gist
There is a disagreement on **date**
Bo changed **1. Gist** (r2, r4)
Cy changed **1. Gist** (r3)
Cy now owns **1. Gist**
The sign-off of Ana on **1. Gist** lapsed`
	if got := strings.Join(must(k.News(t.Context(), k.doc(), ana, i18n.English)), "\n"); got != want {
		t.Errorf("news:\n%s", got)
	}
}

func TestSignOffLapses(t *testing.T) {
	t.Parallel()
	k := newDesk(t, "")
	wantErr(t, k.doc().Sections[0].Approve(bo, 0), "not ready")
	k.write(1, "Ship in May.", ana)
	approve := func(p Person) *Document {
		return must(k.Update(t.Context(), k.id, func(d *Document) error {
			d.Sections[0].AskReview(cy)
			return d.Sections[0].Approve(p, 1)
		}))
	}
	if got := []int{approve(bo).Completeness(), approve(cy).Completeness()}; !slices.Equal(got, []int{18, 25}) {
		t.Errorf("completeness before and after the reviewer signs = %v", got)
	}
	if c := k.write(1, "Ship in May.\n", ana); c.Lapsed != nil {
		t.Errorf("saving the same text lapsed %v", c.Lapsed)
	}
	for range 2 { // the second time as after a crash
		d, c, err := k.Write(t.Context(), k.id, Edit{"june", 1, 1, "Ship in June.", ana})
		if err != nil || len(c.Lapsed) != 2 || d.Rev != 2 || d.Sections[0].State() != Drafted {
			t.Fatalf("change = %+v, %v", c, err)
		}
		if diff := must(k.Compare(t.Context(), k.id, c.Prev, c.Rev)); !strings.HasSuffix(diff, "-Ship in May.\n+Ship in June.") {
			t.Errorf("diff = %q", diff)
		}
	}
	wantErr(t, k.doc().Sections[0].Approve(bo, 1), "has changed")
}

func TestUndoWalksBack(t *testing.T) {
	t.Parallel()
	k := newDesk(t, "")
	k.write(1, "a1", ana)
	k.write(2, "b1", bo)
	k.write(1, "a2", ana)
	for i, want := range []string{"a1|b1", "a1|", "|"} {
		for range 2 {
			d, _, err := k.Undo(t.Context(), k.id, fmt.Sprint("undo", i), 0, cy)
			if err != nil || d.Sections[0].Text+"|"+d.Sections[1].Text != want {
				t.Fatalf("undo %d: %v, %v, want %s", i, d.Markdown(), err, want)
			}
		}
	}
	_, _, err := k.Undo(t.Context(), k.id, "more", 0, cy)
	wantErr(t, err, "nothing to undo")
	d := k.doc()
	var texts []string
	for _, r := range must(k.History(t.Context(), d, d.Sections[0], 10)) {
		texts = append(texts, r.Text)
	}
	if !slices.Equal(texts, []string{"", "a1", "a2", "a1"}) {
		t.Errorf("history = %q", texts)
	}
}

func TestLongTalkIsKeptOutsideTheHead(t *testing.T) {
	t.Parallel()
	k := newDesk(t, "")
	const batches, each = 20, 50
	for b := range batches {
		must(k.Update(t.Context(), k.id, func(d *Document) error {
			for i := range each {
				d.Hear(Remark{ID: fmt.Sprint(b*each + i), By: []Person{ana, bo}[i%2], Text: strings.Repeat("word ", 100)})
			}
			return nil
		}))
	}
	if head := must(k.Store.Get(t.Context(), headKey(k.id)))[0]; len(head.Value) > 2*headRemarkBytes {
		t.Errorf("the head has grown to %d bytes", len(head.Value))
	}
	all := must(k.Remarks(t.Context(), k.doc()))
	if len(all) != batches*each || all[0].ID != "0" || all[999].ID != "999" {
		t.Errorf("%d remarks are left", len(all))
	}
	if err := k.Amend(t.Context(), k.id, func(r *Remark) {
		if r.By == bo {
			r.Text = ""
		}
	}); err != nil {
		t.Fatal(err)
	}
	if left := must(k.Remarks(t.Context(), k.doc())); len(left) != len(all)/2 {
		t.Errorf("%d remarks are left after erasing half", len(left))
	}

	if err := k.Create(t.Context(), blank("")); !errors.Is(err, store.ErrConflict) {
		t.Errorf("a second document in one place: %v", err)
	}
	if err := k.Delete(t.Context(), k.id); err != nil {
		t.Fatal(err)
	}
	if left := must(k.Store.List(t.Context(), "doc/", "", 10)); len(left) > 0 {
		t.Errorf("deleting left %s", left[0].Key)
	}
}

func TestModulesAreTyped(t *testing.T) {
	t.Parallel()
	k := newDesk(t, "deployment")
	k.write(2, "repository: shop/checkout", ana)
	if s := k.doc().Sections[1]; s.State() != Placeholder || !slices.Equal(s.Gaps, []string{"tag"}) {
		t.Errorf("image lacks %v", s.Gaps)
	}
	k.write(2, "Built by CI.\n\n```yaml\nrepository: shop/checkout\ntag: 1.10\n```", ana)
	if s := k.doc().Sections[1]; s.State() != Drafted {
		t.Errorf("image lacks %v", s.Gaps)
	}
	_, _, err := k.Write(t.Context(), k.id, Edit{"secret", 4, 0, "variables:\n  DB_PASSWORD: hunter2", bo})
	wantErr(t, err, "looks like a secret")

	must(k.Update(t.Context(), k.id, func(d *Document) error {
		d.Lang = i18n.Chinese
		return nil
	}))
	for text, want := range map[string]string{
		"replicas: 2.5": "`replicas` 的值无效",
		"```yaml\nreplicas: 2\n```\nstrategy: Recreate":           "`strategy` 写在了",
		"```yaml\nreplicas: 2\n```\n\n```yaml\nmax_surge: 1\n```": "`max_surge` 写在了",
	} {
		_, _, err = k.Write(t.Context(), k.id, Edit{text, 8, 0, text, bo})
		wantErr(t, err, want)
	}
}

// BenchmarkWrite shows that an edit costs the same after any number of others.
func BenchmarkWrite(b *testing.B) {
	for _, past := range []int{10, 1000} {
		b.Run(fmt.Sprint("revisions=", past), func(b *testing.B) {
			k, body := newDesk(b, ""), strings.Repeat("A sentence of the section.\n", 100)
			for range past {
				k.write(1, body+fmt.Sprint(k.edits), ana)
			}
			for b.Loop() {
				k.write(1, body+fmt.Sprint(k.edits), ana)
			}
		})
	}
}

func TestAMergeKeepsToTheSizeLimit(t *testing.T) {
	t.Parallel()
	k := newDesk(t, "")
	k.write(1, strings.Repeat("a", MaxSectionBytes), ana)
	_, _, err := k.Write(t.Context(), k.id, Edit{"late", 1, 0, strings.Repeat("b", MaxSectionBytes), bo})
	if n := len(k.doc().Sections[0].Text); err == nil || n != MaxSectionBytes {
		t.Errorf("the section has %d bytes, and the error is %v", n, err)
	}
}

// The records are those that the first release wrote, when a clash had no marks.
func TestADocumentOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	k := &desk{TB: t, Library: Library{storetest.Open(t)}, id: "C1-1.0"}
	var head any
	for line := range strings.Lines(string(must(os.ReadFile("testdata/first-release.txt")))) {
		key, value, _ := strings.Cut(line, " ")
		err := store.Apply(t.Context(), k.Store, store.Put(key, json.RawMessage(value), 0))
		if key == headKey(k.id) {
			err = errors.Join(err, json.Unmarshal([]byte(value), &head))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	d := k.doc()
	var saved any
	if err := json.Unmarshal(must(json.Marshal(d)), &saved); err != nil || !cmp.Equal(head, saved) {
		t.Errorf("saving it again gives %s, %v", cmp.Diff(head, saved), err)
	}
	if d.Sections[0].State() != Agreed || len(must(k.History(t.Context(), d, nil, 10))) != 3 {
		t.Errorf("document = %+v", d)
	}
	wantErr(t, d.Sections[1].Approve(ana, 3), "two versions")
	d, _, err := k.Undo(t.Context(), k.id, "undo", 0, ana)
	if err != nil || d.Sections[1].Text != "Ship in May." || d.Sections[1].Clash {
		t.Errorf("after an undo: %+v, %v", d, err)
	}
}
