//go:build faults

package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// killPoint is a moment in a run: so long after it has passed so many landmarks.
// The landmarks are its start, then each call to the model or to GitHub.
type killPoint struct {
	landmark int
	delay    time.Duration
}

// watchedNight calls passed at each landmark but the first.
func watchedNight(t testing.TB, passed func()) faultyNight {
	n := newFaultyNight(t, passed)
	n.github.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(w, r)
		passed()
	})
	return n
}

// seededKillPoints times a run, and spreads points over it: half evenly in time,
// and half evenly over the landmarks, since the calls take little of the time.
func seededKillPoints(t *testing.T, count int) []killPoint {
	var mu sync.Mutex
	var times []time.Time
	passed := func() {
		mu.Lock()
		defer mu.Unlock()
		times = append(times, time.Now())
	}
	n := watchedNight(t, passed)
	passed()
	n.run("run")
	passed()

	random, points := rand.New(rand.NewPCG(7, 4)), make([]killPoint, count)
	for i := range points {
		landmark := random.IntN(len(times) - 1)
		from, to := times[landmark], times[landmark+1]
		if i%2 == 0 {
			from, to = times[0], times[len(times)-1]
		}
		at := from.Add(time.Duration(random.Float64() * float64(to.Sub(from))))
		for landmark = 0; times[landmark+1].Before(at); {
			landmark++
		}
		points[i] = killPoint{landmark, at.Sub(times[landmark])}
	}
	return points
}

// killedNight sends SIGKILL to a run at a point. If the run ends first, it tries a little earlier with a new one.
func killedNight(t *testing.T, point killPoint) faultyNight {
	for range 20 {
		var landmarks atomic.Int64
		due := make(chan struct{})
		passed := func() {
			if landmarks.Add(1) == int64(point.landmark)+1 {
				time.AfterFunc(point.delay, func() { close(due) })
			}
		}
		n := watchedNight(t, passed)
		run := n.command("run")
		passed()
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		go func() {
			select {
			case <-due:
				_ = run.Process.Kill()
			case <-t.Context().Done():
			}
		}()
		if err := run.Wait(); !run.ProcessState.Exited() {
			return n
		} else if err != nil {
			t.Fatal(err)
		}
		point.delay /= 2
	}
	t.Fatal("no run lived long enough to be killed")
	return faultyNight{}
}

func TestFaultKillAt200Points(t *testing.T) {
	clean := cleanNight(t)
	for i, point := range seededKillPoints(t, 200) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			t.Logf("killed %s after landmark %d", point.delay, point.landmark)
			killedNight(t, point).mustRecover(clean, callsInFlight)
		})
	}
}

func TestFaultRunsAtOnce(t *testing.T) {
	clean := cleanNight(t)
	for _, runs := range []int{2, 2, 2, 5} {
		n := newFaultyNight(t, nil)
		var running sync.WaitGroup
		for range runs {
			running.Go(func() {
				if printed, err := n.command("run").CombinedOutput(); err != nil {
					t.Errorf("%v:\n%s", err, printed)
				}
			})
		}
		running.Wait()
		n.mustRecover(clean, 0)
	}
}
