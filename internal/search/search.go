// Package search ranks a few thousand short texts against a query, in memory.
// It scores with BM25 and needs no dictionary: words are matched by their
// stems, and Chinese, Japanese and Korean by characters and their pairs.
package search

import (
	"cmp"
	"math"
	"slices"
)

// The usual BM25 constants, and how many words of text one word of a title is worth.
const (
	saturation  = 1.2
	lengthShare = 0.75
	titleWeight = 3
)

// An Index finds items by their words. It never changes, so it is safe for
// concurrent use.
type Index[T any] struct {
	items      []T
	lengths    []int
	meanLength float64
	postings   map[string][]posting
}

type posting struct{ item, count int32 }

// New indexes items by the title and text that describe returns for each.
func New[T any](items []T, describe func(T) (title, text string)) *Index[T] {
	x := &Index[T]{items: items, lengths: make([]int, len(items)), postings: map[string][]posting{}}
	for i, item := range items {
		title, text := describe(item)
		x.add(int32(i), title, titleWeight)
		x.add(int32(i), text, 1)
		x.meanLength += float64(x.lengths[i]) / float64(len(items))
	}
	return x
}

func (x *Index[T]) add(item int32, text string, weight int32) {
	for _, term := range terms(text) {
		x.lengths[item]++
		list := x.postings[term]
		if n := len(list); n > 0 && list[n-1].item == item {
			list[n-1].count += weight
		} else {
			x.postings[term] = append(list, posting{item, weight})
		}
	}
}

// Search returns up to limit items that share a word with query, best first.
// Items that score the same keep their order.
func (x *Index[T]) Search(query string, limit int) []T {
	wanted := terms(query)
	slices.Sort(wanted)
	scores := make([]float64, len(x.items))
	var found []int32
	for _, term := range slices.Compact(wanted) {
		list := x.postings[term]
		rarity := math.Log(1 + (float64(len(x.items)-len(list))+0.5)/(float64(len(list))+0.5))
		for _, p := range list {
			if scores[p.item] == 0 {
				found = append(found, p.item)
			}
			length := 1 - lengthShare + lengthShare*float64(x.lengths[p.item])/x.meanLength
			scores[p.item] += rarity * float64(p.count) / (float64(p.count) + saturation*length)
		}
	}
	slices.SortFunc(found, func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	var best []T
	for _, i := range found[:min(limit, len(found))] {
		best = append(best, x.items[i])
	}
	return best
}
