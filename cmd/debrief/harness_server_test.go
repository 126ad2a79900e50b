package main

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const serverToken = "a-full-token-for-tests"

// served is a running `debrief serve`.
type served struct {
	t       testing.TB
	url     string
	process *exec.Cmd
	logFile string
}

// serve starts the server on a free loopback port, until the test ends. Its token is serverToken unless env says otherwise.
func (u *user) serve(env ...string) *served {
	u.t.Helper()
	s := &served{t: u.t, process: u.command("serve", "--listen", "127.0.0.1:0"), logFile: filepath.Join(u.t.TempDir(), "log")}
	s.process.Env = slices.Concat(u.env, []string{"DEBRIEF_TOKEN=" + serverToken}, env)
	log, err := os.Create(s.logFile)
	if err != nil {
		u.t.Fatal(err)
	}
	defer log.Close()
	s.process.Stderr = log
	stdout, err := s.process.StdoutPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = s.process.Wait() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		u.t.Fatalf("the server did not start:\n%s", s.log())
	}
	s.url = strings.TrimSpace(strings.TrimPrefix(line, "Listening on "))
	return s
}

func (s *served) log() string {
	data, _ := os.ReadFile(s.logFile)
	return string(data)
}

// stop sends a signal, and returns the exit code.
func (s *served) stop(signal syscall.Signal) int {
	_ = s.process.Process.Signal(signal)
	_ = s.process.Wait()
	return s.process.ProcessState.ExitCode()
}

// send makes a request such as "GET /inbox", and returns the status and the body.
func (s *served) send(token, route, body string) (int, string, error) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := serverClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, string(bytes.TrimSpace(answer)), err
}

var serverClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}, Timeout: 2 * time.Minute}

// call makes a request that must succeed.
func (s *served) call(route, body string) string {
	s.t.Helper()
	status, answer, err := s.send(serverToken, route, body)
	if err != nil || status != http.StatusOK {
		s.t.Fatalf("%s: %d %s %v\n%s", route, status, answer, err, s.log())
	}
	return answer
}

// await waits until something holds.
func (s *served) await(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting until %s:\n%s", what, s.log())
		}
	}
}

func (s *served) awaitLog(text string) {
	s.t.Helper()
	s.await("the log says "+text, func() bool { return strings.Contains(s.log(), text) })
}
