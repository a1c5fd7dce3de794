package document

import (
	"cmp"
	"context"
	"slices"
)

// Undo takes back the latest change that is still in force, in one section or,
// if section is 0, in any. It is itself a revision, so nothing is lost.
func (l Library) Undo(ctx context.Context, id, key string, section int, by Person) (*Document, Change, error) {
	return l.change(ctx, id, key, func(d *Document) (Change, error) {
		written := d.Where(func(s *Section) bool { return s.Origin > 0 && (section == 0 || s.ID == section) })
		if len(written) == 0 {
			return Change{}, msgNothingToUndo.Err()
		}
		s := slices.MaxFunc(written, func(a, b *Section) int { return cmp.Compare(a.Origin, b.Origin) })
		undone, err := l.Revision(ctx, id, s.Origin)
		if err != nil {
			return Change{}, err
		}
		return l.restore(ctx, d, s, undone.Back, by)
	})
}

// restore brings back the text of revision n, so that a further undo goes on from there.
func (l Library) restore(ctx context.Context, d *Document, s *Section, n int, by Person) (Change, error) {
	restored, err := l.Revision(ctx, d.ID(), n)
	if err != nil {
		return Change{}, err
	}
	c := d.set(s, Revision{Text: restored.Text, By: by, Undo: true})
	s.Origin = restored.N
	return c, nil
}

// Revert takes back one change and keeps those that came after it. It refuses
// if a later one builds on the same lines.
func (l Library) Revert(ctx context.Context, id, key string, undone Change, by Person) (*Document, Change, error) {
	return l.change(ctx, id, key, func(d *Document) (Change, error) {
		s, err := d.Section(undone.Section)
		if err != nil {
			return Change{}, err
		}
		since, err := l.Since(ctx, d, s, undone.Prev)
		if err != nil {
			return Change{}, err
		}
		if len(since) == 0 || since[0].Prev != undone.Prev {
			return Change{}, MsgStaleUndo.Err(s.Title)
		}
		if s.Rev == undone.Rev || s.Origin == undone.Rev { // no later change is in force
			return l.restore(ctx, d, s, since[0].Back, by)
		}
		later := slices.DeleteFunc(since, func(r Revision) bool { return r.N <= undone.Rev })
		text, clashed, err := l.replay(ctx, id, undone.Prev, later)
		if err != nil {
			return Change{}, err
		}
		if clashed || text == s.Text {
			return Change{}, MsgStaleUndo.Err(s.Title)
		}
		if err := d.fits(s, text); err != nil {
			return Change{}, err
		}
		return d.set(s, Revision{Text: closeFence(text), By: by, Undo: true}), nil
	})
}

// replay applies what the writers of some revisions did to the text of revision onto.
func (l Library) replay(ctx context.Context, id string, onto int, revisions []Revision) (string, bool, error) {
	start, err := l.Revision(ctx, id, onto)
	if err != nil {
		return "", false, err
	}
	text, clashed := start.Text, false
	for _, r := range revisions {
		sent := cmp.Or(r.Sent, &Sent{Base: r.Prev, Text: r.Text})
		base, err := l.Revision(ctx, id, sent.Base)
		if err != nil {
			return "", false, err
		}
		text = merge(base.Text, text, sent.Text, func(clash) string {
			clashed = true
			return ""
		})
	}
	return text, clashed, nil
}
