//go:build postgres && faults

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/debrief-dev/debrief/internal/model/modeltest"
)

// ownPostgres starts a server that the test may crash. Its programs are where pg_config says.
func ownPostgres(t *testing.T) (url string, crash func()) {
	programs, err := exec.Command("pg_config", "--bindir").Output()
	if err != nil {
		t.Fatalf("pg_config: %v; install PostgreSQL's server", err)
	}
	dir, err := os.MkdirTemp("", "debrief-postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	control := func(args ...string) {
		args = append([]string{filepath.Join(strings.TrimSpace(string(programs)), "pg_ctl"), "-D", filepath.Join(dir, "data")}, args...)
		if os.Geteuid() == 0 {
			// PostgreSQL does not run as root.
			args = append([]string{"runuser", "-u", "postgres", "--"}, args...)
			_ = os.Chmod(dir, 0o777)
		}
		command := exec.Command(args[0], args[1:]...)
		command.Dir = dir
		if out, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", args, err, out)
		}
	}
	// It listens only on a socket in its own folder, so it needs no port to stay free.
	flags := []string{"-l", filepath.Join(dir, "log"), "-o", "-c listen_addresses= -k " + dir}
	control("init", "-o", "-A trust -U postgres -E UTF8 --no-sync")
	control(append(flags, "start")...)
	t.Cleanup(func() { control("stop", "-m", "immediate") })
	return "postgres://postgres@/postgres?host=" + dir, func() { control(append(flags, "restart", "-m", "immediate")...) }
}

func TestPostgresRestartingInMidRun(t *testing.T) {
	const sessions, inFlight = 10, 2
	url, crash := ownPostgres(t)
	crashing := func(t *testing.T) (*user, *modeltest.Server, chan bool) {
		back := make(chan bool)
		u, server := reflecting(t, sessions, func(call modeltest.Call) modeltest.Reply {
			if call.N == 4 {
				crash()
				close(back)
			}
			return slowPortLesson(100 * time.Millisecond)(call)
		}, "DEBRIEF_DB="+url, ownWorkspace(t), "DEBRIEF_REFLECT_PARALLEL=2")
		return u, server, back
	}
	mustRecover := func(u *user, server *modeltest.Server) {
		mustMatchACleanRun(u, sessions)
		if calls := len(server.Calls()); calls > sessions+inFlight {
			u.t.Errorf("%d calls for %d sessions", calls, sessions)
		}
		mustLack(u.t, u.run("sessions", "--json"), "failed_nights")
	}
	t.Run("run", func(t *testing.T) {
		u, server, back := crashing(t)
		got := u.try("", "run", "events.jsonl")
		<-back
		if got.code != exitDone && got.stderr == "" {
			t.Errorf("exit %d with no message", got.code)
		}
		mustRecover(u, server)
	})
	t.Run("worker", func(t *testing.T) {
		u, server, back := crashing(t)
		worker := startWorker(u)
		<-back
		awaitReflected(u, sessions)
		_ = worker.Process.Signal(syscall.SIGTERM)
		if err := worker.Wait(); err != nil {
			t.Errorf("the worker did not outlast the restart: %v", err)
		}
		mustRecover(u, server)
	})
}
