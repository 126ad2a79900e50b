// Package fakes holds stand-ins for GitHub, Slack and Honcho. Each follows its
// service's published contract, errors included, and can be made to fail. It is
// for tests, and is not a public API.
package fakes

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Call is one request that a fake received.
type Call struct {
	Method, Path, Query string
	Header              http.Header
	Body                []byte
}

// String returns the method and the path.
func (c Call) String() string { return c.Method + " " + c.Path }

// Interceptor stands between the client and a fake. It may answer by itself, or pass the request to next.
type Interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Server is what the fakes share. It serves one request at a time.
type Server struct {
	URL string

	mu        sync.Mutex
	calls     []Call
	intercept Interceptor
}

// Serve runs a handler until the test ends, and records its calls.
func Serve(t testing.TB, handler http.Handler) *Server {
	t.Helper()
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		defer s.lock()()
		s.calls = append(s.calls, Call{r.Method, r.URL.Path, r.URL.RawQuery, r.Header.Clone(), body})
		if s.intercept != nil {
			s.intercept(w, r, handler)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

// Calls returns the requests so far whose method and path hold every one of the parts.
func (s *Server) Calls(parts ...string) []Call {
	defer s.lock()()
	return slices.DeleteFunc(slices.Clone(s.calls), func(call Call) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(call.String(), part) })
	})
}

// Intercept sets the interceptor, or with nil removes it.
func (s *Server) Intercept(intercept Interceptor) {
	defer s.lock()()
	s.intercept = intercept
}

// Fault is a failure to answer with.
type Fault struct {
	// Method and Suffix pick requests by their method and the end of their path. Empty picks all.
	Method, Suffix string
	Status         int
	Body           string
	RetryAfter     string
	// Times limits how many requests fail. Zero means all.
	Times int
	// Late lets the request take effect before it fails.
	Late bool
}

// Fail makes the matching requests fail.
func (s *Server) Fail(fault Fault) {
	failed := 0
	s.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasPrefix(r.Method, fault.Method) || !strings.HasSuffix(r.URL.Path, fault.Suffix) || (fault.Times > 0 && failed == fault.Times) {
			next.ServeHTTP(w, r)
			return
		}
		failed++
		if fault.Late {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
		if fault.RetryAfter != "" {
			w.Header().Set("Retry-After", fault.RetryAfter)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(fault.Status)
		_, _ = io.WriteString(w, fault.Body)
	})
}

// object is a JSON answer.
type object = map[string]any

func answer[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

// body decodes a request. One that is not JSON reads as empty, which each route refuses.
func body[T any](r *http.Request) (value T) {
	_ = json.NewDecoder(r.Body).Decode(&value)
	return value
}

// pageSize is small, as a service may make it, so that every client must page.
const pageSize = 2

// page returns one page of a list, counting from 1, and whether more follow.
func page[T any](list []T, number int) (items []T, more bool) {
	start := min(len(list), (max(number, 1)-1)*pageSize)
	end := min(len(list), start+pageSize)
	return append([]T{}, list[start:end]...), end < len(list)
}
