//go:build realmodel

package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/debrief-dev/debrief/internal/testenv"
	"github.com/debrief-dev/debrief/jobs/nightly"
)

// TestRealModel reflects on three sessions through each of Ollama's APIs. A small
// model may cite badly, but no answer may fail for any other reason, and some must pass.
func TestRealModel(t *testing.T) {
	name, host := os.Getenv("DEBRIEF_TEST_MODEL"), os.Getenv("OLLAMA_HOST")
	if name == "" || host == "" {
		t.Fatal("run scripts/realmodel.sh, which starts the server")
	}
	example, err := os.ReadFile(testenv.Root("testdata", "example", "events.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for i, provider := range []string{"ollama", "openai"} {
		sessions := []string{"[123]", "[456]"}[i]
		events := strings.Join(regexp.MustCompile(`.*"session":"s`+sessions+`".*\n`).FindAllString(string(example), -1), "")
		t.Run(provider, func(t *testing.T) {
			var retries atomic.Int64
			proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: host})
			counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if bytes.Contains(body, []byte("Your last answer was refused")) && bytes.Contains(body, []byte("what_didnt")) {
					retries.Add(1)
				}
				r.Body = io.NopCloser(bytes.NewReader(body))
				proxy.ServeHTTP(w, r)
			}))
			defer counter.Close()
			u := newUser(t, "OLLAMA_HOST="+counter.URL, "OPENAI_BASE_URL="+counter.URL+"/v1",
				"DEBRIEF_REFLECT_PARALLEL=1", "DEBRIEF_REFLECT_ANSWER_TOKENS=400", "DEBRIEF_REFLECT_TIMEOUT=10m")
			got := u.try("", "run", "--json", "--model", provider+":"+name, u.write("events.jsonl", events))
			result := decode[nightly.Result](t, got.stdout)
			asked := result.Reflected + result.Failed
			t.Logf("%d sessions: %d valid at the first try, %d in the end\n%s", asked, asked-int(retries.Load()), result.Reflected, got.stderr)
			if result.Reflected == 0 || asked != 3 {
				t.Errorf("reflected on %d of %d", result.Reflected, asked)
			}
			if invalid := strings.Count(strings.Join(result.Problems, "\n"), "invalid twice"); invalid < result.Failed {
				t.Errorf("%d sessions failed, but only %d for an invalid answer", result.Failed, invalid)
			}
		})
	}
}
