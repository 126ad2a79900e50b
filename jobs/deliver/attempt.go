package deliver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/writers/remote"
)

// A failure that may pass is tried this often in one run, and for this long.
const (
	tries    = 3
	patience = 30 * time.Second
)

// firstPause doubles with each try. Tests shorten it.
var firstPause = 500 * time.Millisecond

// attempt runs do, which looks before it writes, until it works or is better
// left for the next run. A service that is down gets no more calls in this pass.
func (o *outbox) attempt(ctx context.Context, service string, do func() error) error {
	if err := o.away(ctx, service); err != nil {
		return err
	}
	start := time.Now()
	for try := 1; ; try++ {
		err := do()
		failure, ok := errors.AsType[*remote.Error](err)
		if !ok || (!failure.Transient() && failure.Status != http.StatusUnauthorized) {
			return err
		}
		pause := max(failure.RetryAfter, firstPause<<(try-1))
		if !failure.Transient() || try == tries || time.Since(start)+pause > patience {
			o.down[service] = err
			return errors.Join(err, o.stayAway(ctx, service, failure.RetryAfter))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// stayAway makes later runs obey a Retry-After too.
func (o *outbox) stayAway(ctx context.Context, service string, length time.Duration) error {
	if length < time.Second {
		return nil
	}
	return o.w.Store.SetFact(ctx, "retry after "+service, o.w.Now().Add(length).Std().Format(time.RFC3339Nano))
}

// away returns why a service must not be called now, if there is a reason.
func (o *outbox) away(ctx context.Context, service string) error {
	if err := o.down[service]; err != nil {
		return err
	}
	fact, err := o.w.Store.Fact(ctx, "retry after "+service)
	if until, _ := time.Parse(time.RFC3339, fact); domain.At(until) > o.w.Now() {
		o.down[service] = fmt.Errorf("it asked for no calls until %s", until.Format(time.RFC3339))
		return o.down[service]
	}
	return err
}
