package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/weft/weft/internal/sim/modelsim"
	"github.com/weft/weft/internal/sim/slacksim"
	"github.com/weft/weft/internal/testkit/redistest"
)

// drillLease is the shortest lease allowed, so that a drill fits in many takeovers.
const drillLease = 2 * time.Second

// drill completes a setup. Slack resends sooner than it really does, to save waiting.
func drill(s setup) setup {
	s.words, s.rate, s.think, s.metrics = 40, 50, 50*time.Millisecond, true
	s.resend = []time.Duration{0, 3 * time.Second, 10 * time.Second, time.Minute}
	s.env = append([]string{"CLAIM_LEASE=" + drillLease.String()}, s.env...) // the last of a name holds
	return s
}

var drills = []scenario{
	{"kills", "kill one of two replicas at random moments",
		drill(setup{redis: true, replicas: 2, n: 100}), underLoad(kills)},
	{"documents", "kills, while five documents are being written",
		drill(setup{redis: true, replicas: 2, n: 100, env: []string{"DOC_MAX_ROUNDS=100000"}}), documents},
	{"rolling", "restart two replicas in turn, with SIGTERM",
		drill(setup{redis: true, replicas: 2, n: 10}), underLoad(rolling)},
	{"handover", "rolling, with no time to finish running turns",
		drill(setup{redis: true, replicas: 2, n: 30, env: []string{"SHUTDOWN_GRACE=1ms"}}), underLoad(rolling)},
	{"freeze", "freeze a replica for two leases, then let it go on",
		drill(setup{redis: true, replicas: 2, n: 5}), underLoad(freeze)},
	{"starve", "500 questions at once, on 3% of a CPU",
		drill(setup{redis: true, n: 500, span: time.Minute, env: []string{"CLAIM_LEASE=8s"}}), underLoad(starve)},
	{"redis-restart", "kill and restart Redis",
		drill(setup{redis: true, replicas: 2, n: 10}), underLoad(restartRedis)},
	{"redis-outage", "leave Redis silent for a minute",
		drill(setup{redis: true, replicas: 2, span: time.Minute}), underLoad(silenceRedis)},
	{"failover", "kill the master under Sentinel",
		drill(setup{topology: redistest.Sentinel, replicas: 2}), underLoad(failover)},
	{"lag", "failover, with the replica 3 s behind",
		drill(setup{topology: redistest.Sentinel, replicas: 2, span: 10 * time.Second, env: []string{"CLAIM_LEASE=8s"}}),
		underLoad(failoverWithLag)},
	{"cluster", "kills, on a Redis cluster",
		drill(setup{topology: redistest.Cluster, replicas: 2, n: 10}), underLoad(kills)},
	{"full-disk", "fail every write to SQLite for a while",
		drill(setup{span: 10 * time.Second}), whileFull(fillDisk)},
	{"full-redis", "put Redis at its maxmemory for a while",
		drill(setup{redis: true, span: 10 * time.Second}), whileFull(fillRedis)},
	{"busy-model", "a crowd at a provider that takes ten requests at once",
		setup{redis: true, limited: true, n: 60, words: 100, rate: 50}, crowdTheModel},
	{"slack", "lost replies, 5xx, 429 storms, refreshed and cut sockets",
		drill(setup{redis: true, replicas: 2, n: 100}), underLoad(spoilSlack)},
	{"model", "a model that stalls, cuts off and fails",
		drill(setup{redis: true, span: 20 * time.Second, env: []string{"MODEL_IDLE_TIMEOUT=2s"}}), underLoad(spoilModel)},
	{"catch-up", "questions that Slack gave up on while the bot was down",
		drill(setup{redis: true, n: 20, span: 5 * time.Minute}), catchUp},
	{"logs", "20 people each share a log of 30 MB",
		drill(setup{n: 20}), shareLogs},
	{"soak", "steady questions: memory and goroutines must stay flat",
		drill(setup{redis: true, span: 10 * time.Minute}), soak},
}

// underLoad runs faults amid questions, and then checks every answer.
func underLoad(faults func(*lab)) func(*lab) {
	return func(l *lab) {
		l.slowSlack()
		stop := l.traffic()
		l.sleep(300 * time.Millisecond)
		faults(l)
		stop()
		l.finish()
	}
}

// slowSlack delays each post and edit by up to 200 ms before it takes effect,
// so that faults often strike while one is on its way.
func (l *lab) slowSlack() {
	for _, method := range []string{"chat.postMessage", "chat.update"} {
		l.slack.Inject(slacksim.Fault{Method: method, Times: slacksim.Always, Hook: func() { l.sleep(rand.N(200 * time.Millisecond)) }})
	}
}

// traffic asks ten questions a second, a third of them in threads that have
// had their answer, until stop is called.
func (l *lab) traffic() (stop func()) {
	done := make(chan struct{})
	var asker sync.WaitGroup
	asker.Go(func() {
		random := rand.New(rand.NewPCG(l.seed, 1))
		latest := []*question{l.ask(nil)} // of each thread
		for l.sleep(time.Duration(random.Int64N(int64(200 * time.Millisecond)))) {
			select {
			case <-done:
				return
			default:
			}
			if i := random.IntN(len(latest)); random.IntN(3) == 0 && l.answered(latest[i]) {
				latest[i] = l.ask(latest[i])
			} else {
				latest = append(latest, l.ask(nil))
			}
		}
	})
	return func() { close(done); asker.Wait() }
}

// finish waits for every answer. Where the bot has given up and offers a Retry
// button, it is pressed, as the asker would, and counted.
func (l *lab) finish() {
	pressed := map[string]time.Time{}
	open := l.asked()
	l.until(func() bool {
		open = slices.DeleteFunc(open, func(q *question) bool { return l.judge(q) == complete })
		for _, q := range open {
			for _, m := range l.slack.Replies(q.message.Root()) {
				if strings.Contains(content(m), "[Retry]") && time.Since(pressed[m.TS]) > 10*time.Second {
					pressed[m.TS] = time.Now()
					_ = l.slack.Click(q.message.User, m.TS, "Retry") // if it fails, it is pressed again
				}
			}
		}
		return len(open) == 0 || !l.sleep(50*time.Millisecond)
	})
	// A second answer would come from a claim that has yet to lapse.
	l.sleep(drillLease + time.Second)
	l.tally()
	l.count("retry_pressed", len(pressed))
}

// pause sleeps for a random time that averages mean.
func (l *lab) pause(mean time.Duration) bool {
	return l.sleep(time.Duration(l.rand.Int64N(int64(2 * mean))))
}

func kills(l *lab) {
	for i := 0; i < l.n && l.pause(500*time.Millisecond); i++ {
		r := l.replicas[l.rand.IntN(len(l.replicas))]
		r.kill()
		l.start(r)
	}
}

func rolling(l *lab) {
	for i := 0; i < l.n && l.pause(500*time.Millisecond); i++ {
		r := l.replicas[i%len(l.replicas)]
		r.terminate()
		l.start(r)
	}
}

func freeze(l *lab) {
	for i := 0; i < l.n && l.pause(time.Second); i++ {
		r := l.replicas[i%len(l.replicas)]
		l.must(r.Suspend())
		l.sleep(2 * drillLease)
		l.must(r.Resume())
	}
}

// starve lets the bot run for 3 ms in every 100, as a container's CPU limit would.
func starve(l *lab) {
	l.askMany(l.n)
	for end := time.Now().Add(l.span); time.Now().Before(end) && l.sleep(3*time.Millisecond); {
		for _, r := range l.replicas {
			l.must(r.Suspend())
		}
		l.sleep(97 * time.Millisecond)
		for _, r := range l.replicas {
			l.must(r.Resume())
		}
	}
	l.count("complete_while_starved", len(slices.DeleteFunc(l.asked(), func(q *question) bool { return !l.answered(q) })))
}

func spoilSlack(l *lab) {
	l.slack.Heal() // slowSlack's fault would come before all others
	methods := []string{"chat.postMessage", "chat.postMessage", "chat.update", "chat.update", "chat.delete", "conversations.replies", "users.info"}
	faults := []slacksim.Fault{
		{Apply: true, Drop: true},
		{Apply: true, Status: http.StatusBadGateway},
		{Apply: true, Error: "internal_error"},
		{Drop: true},
		{Status: http.StatusServiceUnavailable, Times: 3},
		{Status: http.StatusTooManyRequests, RetryAfter: time.Second, Times: 5},
	}
	for i := 0; i < l.n && l.pause(200*time.Millisecond); i++ {
		switch l.rand.IntN(12) {
		case 0:
			l.slack.Refresh()
		case 1:
			l.slack.Disconnect()
		default:
			f := faults[l.rand.IntN(len(faults))]
			f.Method = methods[l.rand.IntN(len(methods))]
			l.slack.Inject(f)
		}
	}
}

func spoilModel(l *lab) {
	random := rand.New(rand.NewPCG(l.seed, 2))
	set := func(spoil func(*modelsim.Reply)) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.spoil = spoil
	}
	set(func(r *modelsim.Reply) {
		half := r.Text[:strings.LastIndex(r.Text[:len(r.Text)/2], " ")+1]
		switch random.IntN(12) {
		case 0:
			r.Gate, r.GateAfter = modelsim.NewGate(), random.IntN(l.words)
		case 1:
			r.Text, r.CutOff = half, true
		case 2:
			r.Text, r.Error = half, "overloaded"
		case 3:
			r.Status = http.StatusInternalServerError
		case 4:
			r.Status, r.RetryAfter = http.StatusTooManyRequests, "1"
		}
	})
	l.sleep(l.span)
	set(nil)
}

func catchUp(l *lab) {
	first := l.ask(nil)
	l.await(l.answered)
	for _, r := range l.replicas {
		r.terminate()
	}
	if !l.until(func() bool { return l.slack.Sockets() == 0 }) {
		l.fail(errors.New("a socket outlived the bot"))
	}
	l.slack.SetQuirks(slacksim.Quirks{DropEvents: true})
	l.ask(first)
	l.askMany(l.n - 1)
	l.slack.SetQuirks(slacksim.Quirks{})
	l.sleep(l.span)
	l.start(l.replicas...)
	l.finish()
}

// soak compares the bot at rest after the first fifth of the run and at its end.
func soak(l *lab) {
	rest := func(after time.Duration, name string) (rssMB, goroutines float64) {
		stop := l.traffic()
		l.sleep(after)
		stop()
		l.await(l.answered)
		l.sleep(settle)
		rssMB, goroutines = l.usage().rssMB, l.metric("go_goroutines")
		l.report("rss_mb_"+name, rssMB)
		l.report("goroutines_"+name, goroutines)
		return rssMB, goroutines
	}
	rss, goroutines := rest(l.span/5, "early")
	lateRSS, lateGoroutines := rest(l.span*4/5, "late")
	// The margins allow for idle connections and the collector's rhythm.
	if lateRSS > rss*1.2 || lateGoroutines > goroutines+30 {
		l.fault("the bot grew from %.0f to %.0f MB, and from %.0f to %.0f goroutines", rss, lateRSS, goroutines, lateGoroutines)
	}
	l.finish()
}

// metric reads one figure from the first replica's /metrics.
func (l *lab) metric(name string) (value float64) {
	_, rest, _ := strings.Cut(l.replicas[0].page("/metrics"), "\n"+name+" ")
	if _, err := fmt.Sscan(rest, &value); err != nil {
		l.fail(fmt.Errorf("/metrics has no %s", name))
	}
	return value
}
