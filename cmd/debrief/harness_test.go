package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/debrief-dev/debrief/internal/store/storetest"
)

// noExitDelay stops the race detector from sleeping a second at every exit.
const noExitDelay = "atexit_sleep_ms=0"

// testNow is the time in every test, so that none depends on the date, or on a schedule coming due.
// A test that needs time to pass sets runningClock.
const (
	testNow      = "2026-04-01T03:00:00Z"
	runningClock = "DEBRIEF_NOW="
)

// scriptExits is `exits CODE PROGRAM ARG…`: exec, expecting that exit code.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// scriptCapture is `capture NAME REGEXP`: it sets $NAME to the last group of the first match in stdout.
func scriptCapture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("stdout has no match for %s", args[1])
	}
	ts.Setenv(args[0], match[len(match)-1])
}

// user runs the real program in a workspace and a home of their own, with none of this machine's environment.
type user struct {
	t         testing.TB
	dir, home string
	env       []string
}

// outcome is how one command ended.
type outcome struct {
	stdout, stderr string
	code           int
}

func newUser(t testing.TB, env ...string) *user {
	t.Helper()
	u := &user{t: t, dir: t.TempDir(), home: t.TempDir()}
	u.env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "GORACE=" + noExitDelay,
		"TZ=UTC", "DEBRIEF_NOW=" + testNow, "DEBRIEF_DB=" + storetest.URL(t)}, env...)
	return u
}

func (u *user) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(u.t.Context(), "debrief", args...)
	command.Dir, command.Env = u.dir, u.env
	return command
}

// try runs a command that may fail.
func (u *user) try(stdin string, args ...string) outcome {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	command := u.command(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	var exit *exec.ExitError
	if err := command.Run(); err != nil && !errors.As(err, &exit) {
		u.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// pipe runs a command that must succeed, and returns what it printed.
func (u *user) pipe(stdin string, args ...string) string {
	u.t.Helper()
	got := u.try(stdin, args...)
	if got.code != exitDone {
		u.t.Fatalf("debrief %s: exit %d\n%s%s", strings.Join(args, " "), got.code, got.stdout, got.stderr)
	}
	return got.stdout
}

func (u *user) run(args ...string) string {
	u.t.Helper()
	return u.pipe("", args...)
}

// runJSON runs a command with --json and decodes what it printed.
func runJSON[T any](u *user, args ...string) T {
	u.t.Helper()
	return decode[T](u.t, u.run(append(args, "--json")...))
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// write makes a file in the workspace and returns its path.
func (u *user) write(name, content string) string {
	u.t.Helper()
	path := filepath.Join(u.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		u.t.Fatal(err)
	}
	return path
}

// read returns a file of the workspace, or "" if there is none.
func (u *user) read(name string) string {
	u.t.Helper()
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		u.t.Fatal(err)
	}
	return string(data)
}

// mustHold fails the test unless text holds every one of the parts.
func mustHold(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// mustLack fails the test if text holds any of the parts.
func mustLack(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}
