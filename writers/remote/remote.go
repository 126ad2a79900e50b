// Package remote is how the writers reach a service over HTTP, and how they say
// that it failed. It repeats no request: a write that failed may have taken
// effect, so only the outbox, which looks first, tries again. It is not a public API.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/debrief-dev/debrief/internal/inert"
)

// Error is a service's failure. It names no address, which may hold a secret.
type Error struct {
	// Status is 0 when no answer came.
	Status  int
	Message string
	// RetryAfter is how long the service asked us to stay away.
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return e.Message
	}
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", e.Status, e.Message), ": ")
}

// Transient reports whether the same request may work in a moment.
func (e *Error) Transient() bool { return e.Status == 0 || e.Status >= 500 || e.RetryAfter > 0 }

// Is reports whether err is an answer with this status whose message holds the phrase.
func Is(err error, status int, phrase string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Status == status && strings.Contains(strings.ToLower(failure.Message), phrase)
}

// Plain strips the address that net/http puts around a failure.
func Plain(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return &Error{Message: failure.Err.Error()}
	}
	return err
}

// Client returns a client that sends token, if there is one, and turns each status from 400 into an *Error.
func Client(token string) *http.Client {
	return &http.Client{Transport: bearer(token), Timeout: 30 * time.Second, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if first := via[0]; next.URL.Host != first.URL.Host || next.URL.Scheme != first.URL.Scheme || next.Method != first.Method || len(via) > 5 {
			return &Error{Status: next.Response.StatusCode, Message: "the service has moved; correct its address"}
		}
		return nil
	}}
}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if token != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+string(token))
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	defer response.Body.Close()
	failure := &Error{Status: response.StatusCode, Message: explanation(response.Body)}
	failure.RetryAfter = retryAfter(response, failure.Message)
	return nil, failure
}

// explanation reads GitHub's and Honcho's error messages, and none of the request that they may echo.
func explanation(body io.Reader) string {
	var answer struct {
		Message, Detail string
		Errors          []struct{ Message string }
	}
	_ = json.NewDecoder(io.LimitReader(body, 1<<16)).Decode(&answer) // The status says enough without it.
	message := answer.Message + answer.Detail
	for _, detail := range answer.Errors {
		message += ": " + detail.Message
	}
	return inert.Line(message, 300)
}

func retryAfter(response *http.Response, message string) time.Duration {
	header := response.Header
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return max(time.Millisecond, time.Duration(seconds)*time.Second)
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Second, time.Until(date))
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Second, time.Until(time.Unix(reset, 0)))
	}
	if response.StatusCode == http.StatusTooManyRequests || strings.Contains(message, "rate limit") {
		return time.Minute // What GitHub asks for when it names no time.
	}
	return 0
}

// Request is one call with a JSON body.
type Request struct {
	Method, URL string
	Header      http.Header
	// Body is encoded, and the answer decoded into Answer, unless they are nil.
	Body, Answer any
}

// Do makes a call.
func Do(ctx context.Context, client *http.Client, call Request) error {
	var body bytes.Buffer
	if call.Body != nil {
		if err := json.NewEncoder(&body).Encode(call.Body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, call.Method, call.URL, &body)
	if err != nil {
		return Plain(err)
	}
	if call.Header != nil {
		request.Header = call.Header.Clone()
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return Plain(err)
	}
	defer response.Body.Close()
	if call.Answer == nil {
		return nil
	}
	if err := json.NewDecoder(response.Body).Decode(call.Answer); err != nil {
		return &Error{Message: "its answer is not what its API describes: " + err.Error()}
	}
	return nil
}
