package store

// This file holds the rules that both engines share.

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"time"
	"unicode/utf8"
)

// newVersion is random, not counted, so that a store that was restored or
// failed over does not hand out a version that a reader still holds.
func newVersion() Version { return Version(rand.Int64N(math.MaxInt64) + 1) }

func newToken() string { return strconv.FormatUint(rand.Uint64(), 36) }

// pollInterval is how often a waiting Claim looks for what nothing announces,
// such as a lapsed claim.
func pollInterval(lease time.Duration) time.Duration {
	return min(max(lease/4, time.Millisecond), 500*time.Millisecond)
}

// lifetime returns a TTL and its end in milliseconds, both zero for "never".
func lifetime(ttl time.Duration) (ms, expires int64) {
	if ttl == 0 {
		return 0, 0
	}
	ms = max(ttl.Milliseconds(), 1)
	return ms, time.Now().UnixMilli() + ms
}

func expiryTime(expires int64) time.Time {
	if expires == 0 {
		return time.Time{}
	}
	return time.UnixMilli(expires)
}

// prefixEnd sorts after every key that starts with prefix, since UTF-8 has no
// byte 0xff.
func prefixEnd(prefix string) string { return prefix + "\xff" }

func checkName(kind, name string) error {
	if name == "" || !utf8.ValidString(name) {
		return fmt.Errorf("%s %q is empty or not UTF-8", kind, name)
	}
	return nil
}

func (b Batch) check() error {
	if b.Release && b.Claim == nil || b.Done != 0 && !b.Release || b.Done < 0 {
		return errors.New("a batch needs a claim to release, and a release to drop items")
	}
	for _, w := range b.Writes {
		if err := checkName("key", w.Key); err != nil {
			return err
		}
	}
	return nil
}

func (it Item) check() error {
	return errors.Join(checkName("thread", it.Thread), checkName("item ID", it.ID))
}
