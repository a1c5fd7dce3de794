package store

import (
	"context"
	"maps"
	"sync"
	"time"
)

// budgets keeps rate budgets in memory, for the SQLite engine. An estimate is
// not worth a synced write, and a second process on the same database learns
// from its own refusals. takeScript is the same arithmetic for Redis.
type budgets struct {
	mu      sync.Mutex
	buckets map[string]bucket
}

type bucket struct {
	left   float64
	at     time.Time // when left was measured
	resume time.Time // the end of the last refusal's pause
	stale  time.Time // from when the bucket is as good as new
}

// refillTime is how long the budget takes to gain n calls.
func (b Budget) refillTime(n float64) time.Duration {
	return time.Duration(max(n, 0) / b.rate() * float64(time.Minute))
}

// rate is PerMinute, kept above zero so that every wait is finite.
func (b Budget) rate() float64 { return max(b.PerMinute, 1e-4) }

func (bs *budgets) Take(_ context.Context, b Budget, keep int) (Grant, error) {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	now := time.Now()
	k, ok := bs.buckets[b.Key]
	left := b.Burst
	if ok {
		left = min(left, k.left+now.Sub(k.at).Minutes()*b.rate())
	}
	wait := b.refillTime(float64(max(keep, 0)) + 1 - left)
	if keep == Urgent {
		wait = min(wait, k.resume.Add(Caution).Sub(now))
	}
	if wait = max(wait, k.resume.Sub(now)); wait > 0 {
		return Grant{Left: left, Wait: wait}, nil
	}
	k.left, k.at = max(left-1, 0), now
	bs.save(b, k)
	return Grant{OK: true, Left: k.left}, nil
}

func (bs *budgets) Refuse(_ context.Context, b Budget, pause time.Duration) error {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	k := bs.buckets[b.Key]
	k.left, k.at = 0, time.Now()
	if resume := k.at.Add(pause); resume.After(k.resume) {
		k.resume = resume
	}
	bs.save(b, k)
	return nil
}

func (bs *budgets) save(b Budget, k bucket) {
	k.stale = k.at.Add(max(b.refillTime(b.Burst), k.resume.Add(Caution).Sub(k.at)))
	bs.buckets[b.Key] = k
}

func (bs *budgets) forgetStale() {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(bs.buckets, func(_ string, k bucket) bool { return now.After(k.stale) })
}
