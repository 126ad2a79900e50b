//go:build faults

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"github.com/debrief-dev/debrief/internal/fakes"
)

// runUntilCall starts a run and kills it once its nth call has taken effect,
// before it hears so. It reports whether the run made that many.
func (o outside) runUntilCall(u *user, n int32) (killed bool) {
	var calls atomic.Int32
	started := make(chan *os.Process, 1)
	for _, server := range []*fakes.Server{o.github.Server, o.slack.Server, o.honcho.Server} {
		server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if calls.Add(1) != n {
				next.ServeHTTP(w, r)
				return
			}
			next.ServeHTTP(httptest.NewRecorder(), r)
			_ = (<-started).Kill()
		})
		defer server.Intercept(nil)
	}
	command := u.command("run")
	if err := command.Start(); err != nil {
		u.t.Fatal(err)
	}
	started <- command.Process
	if err := command.Wait(); (err != nil) != (calls.Load() >= n) {
		u.t.Fatalf("the run ended with %v after %d calls", err, calls.Load())
	}
	return calls.Load() >= n
}

func TestFaultARunKilledAfterAnyCallSendsAndTakesBackEachThingOnce(t *testing.T) {
	t.Parallel()
	for n, more := int32(1), true; more; n++ {
		u, o := newConnectedUser(t, justEnough())
		more = o.runUntilCall(u, n)
		u.run("run")
		o.mustHave(t, 1)
		if pulls := o.github.Pulls(); len(pulls) != 1 || len(pulls[0].Labels) != 1 {
			t.Fatalf("killed after call %d: %+v", n, pulls)
		}

		// Outdating this turn leaves too little for the skill, and ends its 👤.
		u.run("react", "s1/t1", "🗑️")
		more = o.runUntilCall(u, n) || more
		u.run("run")
		o.mustHave(t, 0)
		mustLack(t, o.github.Pulls()[0].Body, "column")
		if !more && n < 20 {
			t.Fatalf("a whole run made only %d calls", n-1)
		}
	}
}

func TestFaultRunsAtOnceSendEachThingOnce(t *testing.T) {
	t.Parallel()
	u, o := newConnectedUser(t, justEnough())
	ended := make(chan error)
	for range 4 {
		go func() { ended <- u.command("run").Run() }()
	}
	for range 4 {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	}
	o.mustHave(t, 1)
}

func TestFaultARunKilledOnPostingTheDigestDoesNotPostItAgain(t *testing.T) {
	t.Parallel()
	started := make(chan *os.Process, 1)
	hook := fakes.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if process, first := <-started; first {
			_ = process.Kill()
		}
	}))
	u := newUser(t, "DEBRIEF_REPORT_WEBHOOK="+hook.URL, "DEBRIEF_NOW=2026-03-03T09:00:00Z")
	u.pipe(justEnough(), "ingest", "-")
	command := u.command("run")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	started <- command.Process
	close(started)
	killed := command.Wait() != nil
	if u.run("run"); !killed || len(hook.Calls()) != 1 {
		t.Errorf("killed: %v; posts: %d", killed, len(hook.Calls()))
	}
}
