package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// loadClient posts made-up sessions of ten events: six turns, three ✅ and a done.
type loadClient struct {
	name string
	// acknowledged counts its events that got a 2xx, which are always its first so many.
	acknowledged int
	slowest      time.Duration
}

const loadSessionEvents, loadSessionTurns = 10, 6

func (c *loadClient) session(n int) string { return fmt.Sprintf("%s-%d", c.name, n/loadSessionEvents) }

func (c *loadClient) event(n int) string {
	step := n % loadSessionEvents
	head := fmt.Sprintf(`{"session":%q,"user":%q,"at":"2026-03-02T09:%02d:00Z"`, c.session(n), c.name, step)
	switch {
	case step < loadSessionTurns:
		verbs := []string{"Deploy", "Restart", "Roll back", "Profile", "Document", "Audit", "Upgrade"}
		nouns := []string{"billing", "search", "checkout", "catalog", "mailer", "gateway", "ledger", "reports", "accounts", "uploads", "sessions"}
		job := fmt.Sprintf("%s the %s service for ticket %d", verbs[n%len(verbs)], nouns[n%len(nouns)], n)
		return fmt.Sprintf(`%s,"type":"turn","id":"t%d","prompt":%q,"reply":%q,"steps":[{"tool":"Bash","input":"make check"}]}`,
			head, step, job, "Done: "+job+". "+strings.Repeat("The checks pass and nothing else changed. ", 5))
	case step < loadSessionEvents-1:
		return fmt.Sprintf(`%s,"type":"reaction","turn":"t%d","emoji":"✅"}`, head, step-loadSessionTurns)
	}
	return head + `,"type":"done"}`
}

// post sends events until the server dies, or it has sent the most that it may.
func (c *loadClient) post(s *served, perRequest, most int) {
	for c.acknowledged < most {
		var body strings.Builder
		for i := range perRequest {
			body.WriteString(c.event(c.acknowledged+i) + "\n")
		}
		began := time.Now()
		status, answer, err := s.send(serverToken, "POST /events", body.String())
		if err != nil {
			return
		}
		if status != http.StatusOK {
			s.t.Errorf("%d: %s", status, answer)
			return
		}
		c.acknowledged += perRequest
		c.slowest = max(c.slowest, time.Since(began))
	}
}

// loadThenKill has 50 clients post until wait returns, and kills the server under them.
func loadThenKill(s *served, perRequest int, wait func()) []*loadClient {
	const mostEach = 20_000
	clients := make([]*loadClient, 50)
	var posting sync.WaitGroup
	for i := range clients {
		clients[i] = &loadClient{name: fmt.Sprint("c", i)}
		posting.Go(func() { clients[i].post(s, perRequest, mostEach) })
	}
	wait()
	s.stop(syscall.SIGKILL)
	posting.Wait()
	return clients
}

// mustHaveStored checks that every acknowledged event is in the store, and returns how many there were.
func mustHaveStored(u *user, clients []*loadClient) (acknowledged int) {
	u.t.Helper()
	type session struct {
		ID      string
		Turns   int
		EndedAt string `json:"ended_at"`
		Counts  struct{ Success int }
	}
	stored := map[string]int{}
	for _, s := range runJSON[[]session](u, "sessions") {
		if stored[s.ID] = s.Turns + s.Counts.Success; s.EndedAt != "" {
			stored[s.ID]++
		}
	}
	for _, c := range clients {
		acknowledged += c.acknowledged
		for n := 0; n < c.acknowledged; n += loadSessionEvents {
			if got, want := stored[c.session(n)], min(c.acknowledged-n, loadSessionEvents); got < want {
				u.t.Fatalf("session %s has %d events, and %d were acknowledged", c.session(n), got, want)
			}
		}
	}
	return acknowledged
}

func TestNoAcknowledgedEventIsLostToAKill(t *testing.T) {
	u := newUser(t)
	s := u.serve()
	clients := loadThenKill(s, 1, func() {
		s.await("100 requests are answered", func() bool {
			return regexp.MustCompile(`code="200",route="POST /events"} \d{3}`).MatchString(s.call("GET /metrics", ""))
		})
	})
	if mustHaveStored(u, clients) == 0 {
		t.Error("no event was acknowledged")
	}
}

// BenchmarkServeEvents posts to the real program for ten seconds while it runs one
// night after another on what arrives, then kills it. The target is 5,000 events a second.
func BenchmarkServeEvents(b *testing.B) {
	const length = 10 * time.Second
	for _, perRequest := range []int{1, 10} {
		b.Run(fmt.Sprintf("%d-a-request", perRequest), func(b *testing.B) {
			for b.Loop() {
				u := newUser(b)
				s := u.serve(runningClock, "DEBRIEF_SCHEDULE_NIGHTLY=@every 1s")
				s.awaitLog(`"job finished" job=nightly`)
				began := time.Now()
				clients := loadThenKill(s, perRequest, func() { time.Sleep(length) })
				took := time.Since(began)
				if log := s.log(); strings.Count(log, `"job started" job=nightly`) < 2 || strings.Contains(log, "level=ERROR") {
					b.Fatalf("the nightly job did not run well under the load:\n%s", log)
				}
				events, slowest := float64(mustHaveStored(u, clients)), time.Duration(0)
				for _, c := range clients {
					slowest = max(slowest, c.slowest)
				}
				cpu := s.process.ProcessState.UserTime() + s.process.ProcessState.SystemTime()
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(events/took.Seconds(), "events/s")
				b.ReportMetric(float64(cpu.Microseconds())/events, "server-µs/event")
				b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
			}
		})
	}
}
