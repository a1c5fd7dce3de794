package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/weft/weft/store"
)

// Writers start from any past revision, add and remove lines, and save at the
// same moment. Every line that one of them added must be in the result.
func TestConcurrentEditsLoseNothing(t *testing.T) {
	t.Parallel()
	k, run := newDesk(t, ""), 0
	rapid.Check(t, func(t *rapid.T) {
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

func TestMerge(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		base, ours, theirs, want string
		clash                    bool
	}{
		{"a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC", false},
		{"a\nb", "A\nb", "a\nB", "A\nB", false},
		{"a\nb\nc", "a\nc", "a\nb\nc\nd", "a\nc\nd", false},
		{"a", "b", "b", "b", false},
		{"a\nb\nc", "a\nX\nc", "a\nY\nc", "a\nX\n\nY\nc", true},
		{"a\nb", "a", "a\nB", "a\n\nB", true},
		{"", "X", "Y", "X\n\nY", true},
	} {
		if got, clash := merge(c.base, c.ours, c.theirs); got != c.want || clash != c.clash {
			t.Errorf("merge(%q, %q, %q) = %q, %v", c.base, c.ours, c.theirs, got, clash)
		}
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
				d.Hear(Remark{fmt.Sprint(b*each + i), []Person{ana, bo}[i%2], strings.Repeat("word ", 100)})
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
