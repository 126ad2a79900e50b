//go:build faults

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// inOwnMounts runs a script as root of a user and a mount namespace of its own,
// so that it needs no privilege and its mounts end with it. The script calls
// `night FOLDER` once, and may use the empty folder $SPARE.
func (n faultyNight) inOwnMounts(script string) (printed string, failed bool) {
	n.t.Helper()
	command := exec.CommandContext(n.t.Context(), "sh", "-euc", `night() { debrief run --quiet --dir "$1" && echo 0 || echo $?; }`+"\n"+script)
	command.Dir, command.Env = n.dir, append([]string{"SPARE=" + n.t.TempDir()}, n.env...)
	command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}}
	out, err := command.CombinedOutput()
	if printed = string(out); err != nil {
		n.t.Fatalf("%v; this test needs unprivileged user namespaces\n%s", err, printed)
	}
	mustLack(n.t, printed, "panic", "goroutine")
	mustHold(n.t, n.read("MEMORY.md"), "own notes")
	return printed, !strings.HasSuffix("\n"+printed, "\n0\n")
}

// The workspace is on a disk that grows from trial to trial, until the night fits.
func TestFaultFullDisk(t *testing.T) {
	clean := cleanNight(t)
	for kB, full := 32, true; full; kB += kB/8 + 16 {
		full = false // A trial that cannot be set up ends the test.
		t.Run(fmt.Sprint(kB, "kB"), func(t *testing.T) {
			n := newFaultyNight(t, nil)
			var printed string
			printed, full = n.inOwnMounts(fmt.Sprintf(`cp -a . "$SPARE"
				mount -t tmpfs -o size=%dk tmpfs "$PWD"
				(cd "$PWD" && cp -a "$SPARE"/. . && night . && rm -rf "$SPARE" && cp -a . "$SPARE")
				umount "$PWD"
				cp -a "$SPARE"/. .`, kB))
			if kB == 32 && !full {
				t.Error("the smallest disk did not fill")
			}
			if said := strings.Contains(printed, "full") || strings.Contains(printed, "no space"); said != full {
				t.Errorf("it does not say plainly whether the disk is full:\n%s", printed)
			}
			n.mustRecover(clean, callsInFlight)
		})
		if kB > 64<<10 {
			t.Fatal("the night never fitted")
		}
	}
}

func TestFaultReadOnlyFolder(t *testing.T) {
	clean := cleanNight(t)
	for _, c := range []struct{ before, folder string }{
		{"true", "."},
		{"debrief ingest example.jsonl", "."},
		{"debrief ingest example.jsonl", ".debrief"},
		{"mkdir -p .debrief/drafts", ".debrief/drafts"},
		{"mkdir -p .debrief/reports", ".debrief/reports"},
		{"true", "MEMORY.md"},
	} {
		t.Run(c.folder+" after "+c.before, func(t *testing.T) {
			n := newFaultyNight(t, nil)
			n.shell(c.before)
			printed, failed := n.inOwnMounts(fmt.Sprintf(`mount --bind %[1]s %[1]s; mount -o remount,bind,ro "$PWD"/%[1]s; night "$PWD"`, c.folder))
			if !failed || !strings.Contains(printed, n.dir) {
				t.Errorf("it does not fail and name the path:\n%s", printed)
			}
			n.mustRecover(clean, 0)
		})
	}
}
