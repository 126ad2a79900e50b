package main

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/debrief-dev/debrief/internal/model/modeltest"
)

func TestServeMakesATokenWhenItIsGivenNone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.serve("DEBRIEF_TOKEN=")
	made := strings.TrimSpace(u.read(".debrief/token"))
	for token, want := range map[string]int{made: http.StatusOK, "wrong": http.StatusUnauthorized} {
		if status, _, err := s.send(token, "GET /inbox", ""); status != want {
			t.Errorf("with %q: got %d, %v; want %d", token, status, err, want)
		}
	}
	mustLack(t, s.log(), made)

	if got := u.try("", "serve", "--listen", strings.TrimPrefix(s.url, "http://")); got.code != exitFailed || !strings.Contains(got.stderr, "--listen") {
		t.Errorf("on a port that is taken: %+v", got)
	}
}

func TestServeRunsANightThatPassedWhileItWasDown(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("run", u.write("events.jsonl", dueSessions(1)), "--now", "2026-04-01T03:00:00Z")
	s := u.serve("DEBRIEF_NOW=2026-04-04T09:00:00Z")
	s.awaitLog(`"job finished" job=nightly`)
	if code := s.stop(syscall.SIGTERM); code != exitDone || strings.Count(s.log(), `"job started"`) != 1 {
		t.Errorf("exit %d:\n%s", code, s.log())
	}
	mustHold(t, u.run("status", "--json", "--now", "2026-04-04T10:00:00Z"), `"last": "2026-04-04T09:00:00Z"`, `"next": "2026-04-05T03:00:00Z"`)
}

func TestSIGTERMLetsAJobFinishWithinTheDrain(t *testing.T) {
	t.Parallel()
	for drain, c := range map[string]struct {
		delay time.Duration
		state string
	}{"1m": {0, "reflected"}, "50ms": {time.Hour, "due"}} {
		t.Run(drain, func(t *testing.T) {
			t.Parallel()
			asked, draining := make(chan struct{}), make(chan struct{})
			model := modeltest.New(t, func(call modeltest.Call) modeltest.Reply {
				if call.N == 0 {
					close(asked)
				}
				select {
				case <-draining:
				case <-t.Context().Done():
				}
				return modeltest.Reply{Text: modeltest.NothingLearned, Delay: c.delay}
			})
			u := newUser(t, model.Env()...)
			s := u.serve(runningClock, "DEBRIEF_SCHEDULE_SWEEP=@every 1s", "DEBRIEF_SERVER_DRAIN="+drain)
			s.call("POST /events", dueSessions(1))
			<-asked
			if err := s.process.Process.Signal(syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
			s.awaitLog("draining")
			close(draining)
			if err := s.process.Wait(); err != nil {
				t.Errorf("%v:\n%s", err, s.log())
			}
			mustHold(t, u.run("sessions", "--json"), `"state": "`+c.state+`"`)
		})
	}
}
