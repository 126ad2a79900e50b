package store

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

type backgroundKey struct{}

// InBackground marks work that nobody waits for. While others want to write to
// SQLite, its transactions take no more than a fifth of the time.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// writerQueue orders this process's SQLite transactions, which is fairer and
// faster than SQLite's sleeping and trying again.
type writerQueue struct {
	mu sync.Mutex
	// waiting counts those in the queue that are not in the background.
	waiting atomic.Int32
}

func (q *writerQueue) enter(ctx context.Context) (leave func()) {
	if ctx.Value(backgroundKey{}) == nil {
		q.waiting.Add(1)
		q.mu.Lock()
		q.waiting.Add(-1)
		return q.mu.Unlock
	}
	q.mu.Lock()
	entered := time.Now()
	return func() {
		wanted := q.waiting.Load() > 0
		q.mu.Unlock()
		// Taking turns would give a request one short transaction for each long one of a job.
		if wanted {
			select {
			case <-time.After(4 * time.Since(entered)):
			case <-ctx.Done():
			}
		}
	}
}
