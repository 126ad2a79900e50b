//go:build unix

package main

import (
	"bufio"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestReviewGoesFromNoReactionsToAnInstalledSkill(t *testing.T) {
	t.Parallel()
	u := newUser(t, `EDITOR=sh -c 'echo "Ask in ops first." >> "$0"'`)
	u.learnFrom(deployEvents("", "ads", "cart", "email"))
	command := u.command("review")
	terminal, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	until := func(end string) string {
		t.Helper()
		var seen strings.Builder
		for !strings.HasSuffix(seen.String(), end) {
			b, err := screen.ReadByte()
			if err != nil {
				t.Fatalf("%v before %q in:\n%s", err, end, seen.String())
			}
			seen.WriteByte(b)
		}
		return seen.String()
	}
	answer := func(keys string, shown ...string) {
		t.Helper()
		mustHold(t, until("[q]uit "), shown...)
		if _, err := terminal.WriteString(keys); err != nil {
			t.Fatal(err)
		}
	}
	answer("\x1b[Aa", "repeated job", "Deploy the cart service", "make smoke")
	answer("e", "name: deploy-service", "confirmed in bulk", "not held out")
	answer("a", "Ask in ops first.")
	until("That was all.")
	if err := command.Wait(); err != nil {
		t.Fatal(err)
	}
	mustHold(t, u.read(deployLive), "make smoke", "Ask in ops first.")
}

func TestReviewRemembersANoButNotASkip(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.learnFrom(deployEvents("", "ads", "cart", "email"))
	mustHold(t, u.pipe("s", "review"), "repeated job")
	mustHold(t, u.run("review", "--json"), `"promising": true`)
	u.pipe("r", "review")
	mustHold(t, u.run("review"), "Nothing awaits")
}
