package model

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
	"github.com/debrief-dev/debrief/internal/redact"
	"github.com/debrief-dev/debrief/internal/store"
)

// Options says which model to call, and within what limits.
type Options struct {
	Name         string
	Day, Session domain.Spend
	// Price, if set, replaces the one assumed from Name.
	Price    Price
	Parallel int
	Timeout  time.Duration
	Store    *store.Store
	Now      func() domain.Time
}

// Metered is a model behind redaction and the caps. It is safe for concurrent use.
type Metered struct {
	options  Options
	provider provider
	price    Price
	throttle *throttle

	mu    sync.Mutex
	spent float64
}

// New checks the model's name. It calls nothing.
func New(options Options) (*Metered, error) {
	provider, price, err := open(options.Name)
	if err != nil {
		return nil, err
	}
	if options.Price != (Price{}) {
		price.Input, price.Output = options.Price.Input, options.Price.Output
	}
	return &Metered{options: options, provider: provider, price: price, throttle: newThrottle(options.Parallel)}, nil
}

// Spent returns what this value's calls have cost, in US dollars.
func (m *Metered) Spent() float64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.spent
}

// Estimate returns what a request is likely to cost, and what it would reserve.
func (m *Metered) Estimate(request domain.Request) (likely, most float64) {
	const usualAnswer = 500
	return m.price.of(inputTokens(request), float64(min(usualAnswer, request.MaxTokens))), m.price.most(request)
}

const (
	busyAttempts = 5
	firstWait    = 250 * time.Millisecond
	// A provider that asks for a longer wait than this gets it: the work is left for a later run.
	longestWait = time.Minute
)

// Ask implements domain.Model. While the provider is busy it waits and tries again.
func (m *Metered) Ask(ctx context.Context, request domain.Request) (json.RawMessage, error) {
	request = Redacted(request)
	for attempt := 1; ; attempt++ {
		if err := m.throttle.enter(ctx); err != nil {
			return nil, err
		}
		text, err := m.call(ctx, request)
		var refused refusal
		if errors.As(err, &refused) && refused.busy && attempt < busyAttempts && refused.retryAfter <= longestWait {
			m.throttle.backOff(max(refused.retryAfter, firstWait<<(attempt-1)))
			continue
		}
		m.throttle.leave()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.options.Name, err)
		}
		return redactAnswer(text), nil
	}
}

// call pays for one attempt. If the process dies meanwhile, the whole reservation stays charged.
func (m *Metered) call(ctx context.Context, request domain.Request) (string, error) {
	charge := domain.Charge{ID: rand.Text(), At: m.options.Now(), Model: m.options.Name,
		Purpose: request.Purpose, Session: request.Session, USD: m.price.most(request)}
	err := m.options.Store.Reserve(ctx, charge, func(day, session domain.Spend) error { return m.allow(charge, day, session) })
	if errors.Is(err, domain.ErrDeferred) {
		return "", err
	}
	if err != nil {
		return "", recorded(err, nil)
	}
	timed, cancel := context.WithTimeout(ctx, m.options.Timeout)
	defer cancel()
	got, err := m.provider.complete(timed, request, charge.USD)
	if err != nil && ctx.Err() == nil && timed.Err() != nil {
		err = fmt.Errorf("no answer in %s; a slow model needs a longer reflect.timeout", m.options.Timeout)
	}
	ctx = context.WithoutCancel(ctx)
	if got == (answer{}) && errors.As(err, new(refusal)) {
		return "", recorded(m.options.Store.Release(ctx, charge.ID), err)
	}
	if err == nil || got != (answer{}) {
		// An absurd claim ends the day's calls, but does not wreck the totals.
		charge.USD = min(m.price.cost(request, got), max(m.options.Day.USD, absurdUSD))
	}
	m.mu.Lock()
	m.spent += charge.USD
	m.mu.Unlock()
	if got.cutOff {
		got.text += cutOffNote
	}
	return got.text, recorded(m.options.Store.Settle(ctx, charge.ID, charge.USD), err)
}

// recorded returns the store's error if there is one, and else the call's.
func recorded(storeErr, callErr error) error {
	if storeErr != nil {
		return fmt.Errorf("%w: %w", ErrLedger, storeErr)
	}
	return callErr
}

const (
	// absurdUSD is more than any one call costs.
	absurdUSD = 100
	// cutOffNote makes an answer invalid, and tells the model why when it is shown that answer again.
	cutOffNote = "\n[cut off here for length: the answer must be shorter]"
)

func (m *Metered) allow(charge domain.Charge, day, session domain.Spend) error {
	switch caps := m.options; {
	case day.Calls >= caps.Day.Calls:
		return fmt.Errorf("%w: today's %d calls are used up (caps.day_calls)", domain.ErrDeferred, caps.Day.Calls)
	case day.USD+charge.USD > caps.Day.USD:
		return fmt.Errorf("%w: another call could pass today's $%g (caps.day_usd)", domain.ErrDeferred, caps.Day.USD)
	case charge.Session == "":
	case session.Calls >= caps.Session.Calls:
		return fmt.Errorf("%w: its %d calls for today are used up (caps.session_calls)", ErrSessionCap, caps.Session.Calls)
	case session.USD+charge.USD > caps.Session.USD:
		return fmt.Errorf("%w: another call could pass its $%g for today (caps.session_usd)", ErrSessionCap, caps.Session.USD)
	}
	return nil
}

// Redacted returns a request as it leaves the machine.
func Redacted(request domain.Request) domain.Request {
	request.System, request.Prompt = redact.Text(request.System), redact.Text(request.Prompt)
	return request
}

// redactAnswer works on the decoded strings, so that no escape hides a secret and the JSON stays whole.
func redactAnswer(text string) json.RawMessage {
	var value any
	if json.Unmarshal([]byte(text), &value) == nil {
		if clean, err := json.Marshal(redactValue(value)); err == nil {
			return clean
		}
	}
	return json.RawMessage(redact.Text(text))
}

func redactValue(value any) any {
	switch typed := value.(type) {
	case string:
		return redact.Text(typed)
	case []any:
		for i := range typed {
			typed[i] = redactValue(typed[i])
		}
	case map[string]any:
		clean := make(map[string]any, len(typed))
		for key, member := range typed {
			clean[redact.Text(key)] = redactValue(member)
		}
		return clean
	}
	return value
}

// excerpt makes a provider's own words fit for an error message.
func excerpt(text string) string { return inert.Line(redact.Text(text), 300) }
