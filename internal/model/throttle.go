package model

import (
	"context"
	"sync"
	"time"
)

// throttle limits the calls in flight. When a provider is busy, every caller
// pauses and the limit drops by one; each call that then gets through raises it again.
type throttle struct {
	places chan struct{}

	mu sync.Mutex
	// withheld counts the places that are taken by no call.
	withheld int
	resume   time.Time
}

func newThrottle(limit int) *throttle { return &throttle{places: make(chan struct{}, limit)} }

// enter waits for a place, which leave or backOff gives up.
func (t *throttle) enter(ctx context.Context) error {
	select {
	case t.places <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		t.mu.Lock()
		pause := time.Until(t.resume)
		t.mu.Unlock()
		if pause <= 0 {
			return nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			<-t.places
			return ctx.Err()
		}
	}
}

func (t *throttle) leave() {
	t.mu.Lock()
	defer t.mu.Unlock()
	<-t.places
	if t.withheld > 0 {
		t.withheld--
		<-t.places
	}
}

func (t *throttle) backOff(pause time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if until := time.Now().Add(pause); until.After(t.resume) {
		t.resume = until
	}
	if t.withheld < cap(t.places)-1 {
		t.withheld++
		return
	}
	<-t.places
}
