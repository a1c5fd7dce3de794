package store

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// luaBucket loads the bucket KEYS[1], given its calls per minute, its burst and
// Caution. Times are milliseconds on Redis's clock, which all replicas share.
const luaBucket = `
local rate, burst, caution = ARGV[1] / 60000, tonumber(ARGV[2]), tonumber(ARGV[3])
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local state = redis.call("HMGET", KEYS[1], "left", "at", "resume")
local left, resume = burst, tonumber(state[3] or 0)
if state[1] then left = math.min(burst, state[1] + math.max(now - state[2], 0) * rate) end
local function save()
	redis.call("HSET", KEYS[1], "left", string.format("%.9f", left), "at", now, "resume", resume)
	redis.call("PEXPIRE", KEYS[1], math.ceil(math.max(burst / rate, resume + caution - now, 1)))
end
`

// takeScript takes keep in ARGV[4]. It returns the wait, zero for a grant, and
// what is left in millionths of a call.
var takeScript = redis.NewScript(luaBucket + `
local keep = tonumber(ARGV[4])
local wait = (math.max(keep, 0) + 1 - left) / rate
if keep == -1 then wait = math.min(wait, resume + caution - now) end
wait = math.max(wait, resume - now, 0)
if wait == 0 then
	left = math.max(left - 1, 0)
	save()
end
return {math.ceil(wait), math.floor(left * 1000000)}`)

// refuseScript takes the pause in ARGV[4].
var refuseScript = redis.NewScript(luaBucket + `
left, resume = 0, math.max(resume, now + ARGV[4])
save()
return 0`)

func (s *redisStore) onBucket(ctx context.Context, script *redis.Script, b Budget, arg int64) *redis.Cmd {
	return script.Run(ctx, s.client, []string{budgetPrefix + b.Key}, b.rate(), b.Burst, Caution.Milliseconds(), arg)
}

func (s *redisStore) Take(ctx context.Context, b Budget, keep int) (Grant, error) {
	reply, err := s.onBucket(ctx, takeScript, b, int64(keep)).Int64Slice()
	if err != nil {
		return Grant{}, err
	}
	return Grant{OK: reply[0] == 0, Wait: time.Duration(reply[0]) * time.Millisecond, Left: float64(reply[1]) / 1e6}, nil
}

func (s *redisStore) Refuse(ctx context.Context, b Budget, pause time.Duration) error {
	return s.onBucket(ctx, refuseScript, b, pause.Milliseconds()).Err()
}
