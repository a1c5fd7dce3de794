package limits

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/weft/weft/store"
)

// Counts are kept for this many days, which begin at midnight UTC.
const keptDays = 30

// An account is who or what tokens are counted for.
type account string

const workspace account = "all"

func person(id string) account  { return account("person/" + id) }
func channel(id string) account { return account("channel/" + id) }

func (a account) key(day time.Time) string {
	return "usage/" + day.UTC().Format(time.DateOnly) + "/" + string(a)
}

// A meter counts tokens by day. Every turn adds to the workspace's one record,
// so turns do not write: they add in memory, and run saves their sum. A crash
// loses at most the last second's counts.
type meter struct {
	store store.Store
	log   *slog.Logger
	wake  chan struct{}

	saving  sync.RWMutex // keeps a reader from seeing a count both unsaved and saved, or neither
	mu      sync.Mutex
	unsaved map[string]int
}

func newMeter(s store.Store, log *slog.Logger) *meter {
	return &meter{store: s, log: log, wake: make(chan struct{}, 1), unsaved: map[string]int{}}
}

func (m *meter) add(tokens int, keys ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range keys {
		m.unsaved[key] += tokens
	}
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// read returns a count for each key, in one call to the store.
func (m *meter) read(ctx context.Context, keys ...string) ([]int, error) {
	m.saving.RLock()
	defer m.saving.RUnlock()
	records, err := m.store.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	counts := make([]int, len(keys))
	for i, r := range records {
		saved, err := store.Decode[int](r)
		if err != nil {
			return nil, err
		}
		counts[i] = saved + m.unsaved[keys[i]]
	}
	return counts, nil
}

// run saves counts as they come, at most once a second, and once more when ctx ends.
func (m *meter) run(ctx context.Context) error {
	for ctx.Err() == nil {
		select {
		case <-m.wake:
		case <-ctx.Done():
		}
		m.saveOrLog(ctx)
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
	m.saveOrLog(ctx)
	return nil
}

func (m *meter) saveOrLog(ctx context.Context) {
	// A commit that is cancelled may still apply, and would then be counted twice.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := m.save(ctx); err != nil {
		m.log.Warn("token counts are not saved yet", "error", err)
	}
}

func (m *meter) save(ctx context.Context) error {
	m.saving.Lock()
	defer m.saving.Unlock()
	m.mu.Lock()
	counts := m.unsaved
	m.unsaved = map[string]int{}
	m.mu.Unlock()
	if len(counts) == 0 {
		return nil
	}
	err := m.commit(ctx, counts)
	for errors.Is(err, store.ErrConflict) {
		err = m.commit(ctx, counts)
	}
	if err != nil {
		for key, tokens := range counts {
			m.add(tokens, key)
		}
	}
	return err
}

func (m *meter) commit(ctx context.Context, counts map[string]int) error {
	keys := slices.Collect(maps.Keys(counts))
	records, err := m.store.Get(ctx, keys...)
	if err != nil {
		return err
	}
	writes := make([]store.Write, len(keys))
	for i, r := range records {
		saved, err := store.Decode[int](r)
		if err != nil {
			return err
		}
		writes[i] = store.Put(keys[i], saved+counts[keys[i]], keptDays*24*time.Hour)
		writes[i].If = r.Version
	}
	return store.Apply(ctx, m.store, writes...)
}
