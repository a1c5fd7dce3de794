package observe

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"
)

const pointsPerTrend = 12

// numbers returns the points that have a value.
func (s series) numbers() points {
	return slices.DeleteFunc(slices.Clone(s.Points), func(p model.SamplePair) bool { return math.IsNaN(float64(p.Value)) })
}

func byValue(a, b model.SamplePair) int { return cmp.Compare(a.Value, b.Value) }

// median returns the middle value of some points.
func (p points) median() float64 {
	return float64(slices.SortedFunc(slices.Values(p), byValue)[len(p)/2].Value)
}

// thinned returns up to n points: of each stretch, the one farthest from the usual, so that no spike or dip is lost.
func (p points) thinned(n int) (kept points) {
	if len(p) <= n {
		return p
	}
	usual := p.median()
	for stretch := range slices.Chunk(p, (len(p)+n-1)/n) {
		kept = append(kept, slices.MaxFunc(stretch, func(a, b model.SamplePair) int {
			return cmp.Compare(math.Abs(float64(a.Value)-usual), math.Abs(float64(b.Value)-usual))
		}))
	}
	return kept
}

// peak returns the highest value, or NaN.
func (s series) peak() float64 {
	if len(s.Points) == 0 {
		return math.NaN()
	}
	return float64(slices.MaxFunc(s.Points, byValue).Value)
}

// change tells how far a series moves beyond its own jitter. One that ends early has fallen to nothing.
func (s series) change(w window) float64 {
	p := slices.DeleteFunc(s.numbers(), func(p model.SamplePair) bool { return !finite(float64(p.Value)) })
	if len(p) < 2 {
		return 0
	}
	var jumps points
	for i := 1; i < len(p); i++ {
		jumps = append(jumps, model.SamplePair{Value: model.SampleValue(math.Abs(float64(p[i].Value - p[i-1].Value)))})
	}
	least, most := float64(slices.MinFunc(p, byValue).Value), float64(slices.MaxFunc(p, byValue).Value)
	if w.end.Sub(p[len(p)-1].Timestamp.Time()) >= w.step() {
		least = min(least, 0)
	}
	// A steady line has no jitter, and still a tiny move in it is no news.
	const negligible = 0.01
	return orZero((most - least) / (jumps.median() + negligible*max(math.Abs(most), math.Abs(least))))
}

// mostTellingSeries orders series by their peaks, highest first. If more than limit
// are found, those that changed most get half of the places, and come first.
func mostTellingSeries(found []series, limit int, w window) []series {
	type scored struct {
		series
		peak, change float64
	}
	all := make([]scored, len(found))
	for i, s := range found {
		all[i] = scored{s, s.peak(), s.change(w)}
	}
	byPeak := func(a, b scored) int { return cmp.Compare(b.peak, a.peak) }
	slices.SortStableFunc(all, byPeak)
	if len(all) > limit {
		slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.change, a.change) })
		slices.SortStableFunc(all[limit/2:], byPeak)
	}
	ordered := make([]series, len(all))
	for i, s := range all {
		ordered[i] = s.series
	}
	return ordered
}

// describeTrends sums up the series that tell most.
func describeTrends(found []series, w window) string {
	heading := w.heading() + "Step: " + w.stepText() + "."
	if w.step() > time.Minute {
		heading += " What lasted less may not show; narrow the window or the query to see it."
	}
	if len(found) > maxTrends {
		heading += " The series that changed most come first, and then the highest."
	}
	describe := func(s series) string { return describeTrend(s, w.step(), w.end) }
	return heading + "\n" + cmp.Or(listing(mostTellingSeries(found, maxTrends, w), maxTrends, describe), noData)
}

const nativeHint = " is a native histogram; use histogram_count, histogram_sum or histogram_quantile"

// describeTrend sums a series up. With a step, it also says where the series has no data.
func describeTrend(s series, step time.Duration, end time.Time) string {
	const layout = "01-02 15:04"
	stamp := func(p model.SamplePair, layout string) string { return p.Timestamp.Time().UTC().Format(layout) }
	p := s.numbers()
	switch {
	case s.native:
		return s.Metric.String() + nativeHint
	case len(p) == 0:
		return s.Metric.String() + " has no numbers"
	}
	var shape []string
	for _, point := range slices.Compact(append(p.thinned(pointsPerTrend), p[len(p)-1])) {
		shape = append(shape, stamp(point, layout)+" "+number(float64(point.Value)))
	}
	total, gap := float64(p[0].Value), 0 // gap is the point that follows the longest one
	pause := func(i int) time.Duration { return p[i].Timestamp.Sub(p[max(0, i-1)].Timestamp) }
	for i := 1; i < len(p); i++ {
		total += float64(p[i].Value)
		if pause(i) > pause(gap) {
			gap = i
		}
	}
	if step > 0 && pause(gap) > step {
		shape = append(shape, "no data between "+stamp(p[gap-1], layout)+" and "+stamp(p[gap], layout))
	}
	if last := p[len(p)-1]; step > 0 && end.Sub(last.Timestamp.Time()) >= step {
		shape = append(shape, "no data after "+stamp(last, layout)+", which is not a sign of health")
	}
	least, most := slices.MinFunc(p, byValue), slices.MaxFunc(p, byValue)
	// The few points that are shown would leave the time of a jump vague.
	isHigh := func(point model.SamplePair) bool { return point.Value > (least.Value+most.Value)/2 }
	if i := slices.IndexFunc(p, func(point model.SamplePair) bool { return isHigh(point) != isHigh(p[0]) }); i > 0 {
		shape = append(shape, "first passes halfway between min and max at "+stamp(p[i], layout))
	}
	return fmt.Sprintf("%s min %s at %s, mean %s, max %s at %s\n  %s", s.Metric,
		number(float64(least.Value)), stamp(least, clock), number(total/float64(len(p))),
		number(float64(most.Value)), stamp(most, clock), strings.Join(shape, "; "))
}
