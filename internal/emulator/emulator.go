// Package emulator runs the npm package "emulate", a GitHub and Slack emulator
// that others wrote, for tests with the build tag emulator. It is not a public API.
package emulator

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-github/v60/github"
	"github.com/slack-go/slack"
)

// What the emulator is seeded with. Each of the Slack users "bot", "owner" and
// "guest" has the token "xoxb-" and their name, and is in the channel "general".
const (
	Owner       = "maintainer"
	Name        = "app"
	GitHubToken = "github-test-token"
	BotToken    = "xoxb-bot"
)

const seed = `
tokens:
  github-test-token: {login: maintainer, scopes: [repo, user]}
github:
  users: [{login: maintainer}]
  repos: [{owner: maintainer, name: app, private: true, auto_init: true}]
slack:
  users: [{name: bot}, {name: owner}, {name: guest}]
  channels: [{name: general}]
  tokens:
    - {token: xoxb-bot, user: bot}
    - {token: xoxb-owner, user: owner}
    - {token: xoxb-guest, user: guest}
`

// Emulator is a running GitHub and Slack.
type Emulator struct {
	GitHubURL, SlackURL string
	// GitHub acts as the repository's owner.
	GitHub *github.Client
}

// Installed returns a path in the folder that .ci/services fills.
func Installed(t testing.TB, parts ...string) string {
	t.Helper()
	dir := os.Getenv("DEBRIEF_TEST_SERVICES")
	if dir == "" {
		t.Fatal("the emulator is not installed; run: export DEBRIEF_TEST_SERVICES=$(.ci/services)")
	}
	return filepath.Join(dir, filepath.Join(parts...))
}

// Start runs an emulator until the test ends.
func Start(t testing.TB) *Emulator {
	t.Helper()
	dir, port := t.TempDir(), freePorts(t)
	if err := os.WriteFile(filepath.Join(dir, "seed.yaml"), []byte(seed), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), Installed(t, "bin", "node"), Installed(t, "node_modules", "emulate", "dist", "index.js"),
		"start", "--host", "127.0.0.1", "--port", strconv.Itoa(port), "--service", "github,slack", "--seed", "seed.yaml")
	command.Dir, command.Stderr = dir, os.Stderr
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })
	e := &Emulator{GitHubURL: fmt.Sprintf("http://127.0.0.1:%d", port), SlackURL: fmt.Sprintf("http://127.0.0.1:%d/api/", port+1),
		GitHub: github.NewClient(nil).WithAuthToken(GitHubToken)}
	e.GitHub.BaseURL.Scheme, e.GitHub.BaseURL.Host = "http", fmt.Sprintf("127.0.0.1:%d", port)
	await(t, e.GitHubURL)
	await(t, e.SlackURL)
	return e
}

// Slack returns a client that acts as one of the seeded users, and that user's id.
func (e *Emulator) Slack(t testing.TB, user string) (client *slack.Client, id string) {
	t.Helper()
	// The emulator reads the token only from the header, which slack-go leaves out of most calls.
	client = slack.New("xoxb-"+user, slack.OptionAPIURL(e.SlackURL), slack.OptionHTTPClient(github.NewClient(nil).WithAuthToken("xoxb-"+user).Client()))
	self, err := client.AuthTestContext(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return client, self.UserID
}

// Env returns the variables that point debrief at both services, with "owner" getting the cards.
func (e *Emulator) Env(t testing.TB) []string {
	t.Helper()
	_, owner := e.Slack(t, "owner")
	return []string{"GITHUB_API_URL=" + e.GitHubURL, "GITHUB_TOKEN=" + GitHubToken, "DEBRIEF_GITHUB_REPO=" + Owner + "/" + Name,
		"SLACK_API_URL=" + e.SlackURL, "SLACK_BOT_TOKEN=" + BotToken, "DEBRIEF_SLACK_OWNER=" + owner}
}

// freePorts returns the first of two free ports in a row.
func freePorts(t testing.TB) int {
	t.Helper()
	for {
		first, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		port := first.Addr().(*net.TCPAddr).Port
		second, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port+1))
		_ = first.Close()
		if err == nil {
			_ = second.Close()
			return port
		}
	}
}

func await(t testing.TB, address string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		response, err := http.Get(address)
		if err == nil {
			_ = response.Body.Close()
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the emulator did not start: %v", err)
		}
	}
}
