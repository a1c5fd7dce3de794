package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// merge combines two texts that were both made from base. Where they changed
// the same lines differently, it keeps both versions, ours first, and reports a
// clash: a tidy result is worth less than somebody's words.
func merge(base, ours, theirs string) (merged string, clash bool) {
	type change struct {
		udiff.Edit
		side int
	}
	base = terminated(base)
	var changes []change
	for side, text := range []string{ours, theirs} {
		for _, e := range udiff.Lines(base, terminated(text)) {
			changes = append(changes, change{e, side})
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })

	var out strings.Builder
	done := 0
	for len(changes) > 0 {
		// A stretch is a run of changes that overlap, or that insert at one spot.
		start, end, n := changes[0].Start, changes[0].End, 1
		for ; n < len(changes) && (changes[n].Start < end || changes[n].End == start); n++ {
			end = max(end, changes[n].End)
		}
		var versions [2]string
		at := [2]int{start, start}
		for _, c := range changes[:n] {
			versions[c.side] += base[at[c.side]:c.Start] + c.New
			at[c.side] = c.End
		}
		a, b := versions[0]+base[at[0]:end], versions[1]+base[at[1]:end]
		out.WriteString(base[done:start])
		switch was := base[start:end]; {
		case a == b, b == was:
			out.WriteString(a)
		case a == was:
			out.WriteString(b)
		default:
			out.WriteString(a + "\n" + b)
			clash = true
		}
		done, changes = end, changes[n:]
	}
	return trim(out.String() + base[done:]), clash
}

func terminated(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}

// Diff shows how a text changed, as the hunks of a unified diff.
func Diff(before, after string) string {
	_, hunks, _ := strings.Cut(udiff.Unified("a", "b", terminated(before), terminated(after)), "+++ b\n")
	return strings.TrimSuffix(hunks, "\n")
}
