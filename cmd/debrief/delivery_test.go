package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/debrief-dev/debrief/internal/fakes"
	"github.com/debrief-dev/debrief/internal/testenv"
	"github.com/debrief-dev/debrief/jobs/status"
)

// outside is the three services, faked.
type outside struct {
	github *fakes.GitHub
	slack  *fakes.Slack
	honcho *fakes.Honcho
}

// newConnectedUser returns a user who has set up all three services and ingested the example.
func newConnectedUser(t *testing.T) (*user, outside) {
	o := outside{fakes.NewGitHub(t), fakes.NewSlack(t), fakes.NewHoncho(t)}
	u := newUser(t, slices.Concat(o.github.Env(), o.slack.Env(), o.honcho.Env())...)
	u.run("ingest", testenv.Root("testdata", "example"))
	return u, o
}

// mustHave checks how many open pull requests, cards and observations there are.
func (o outside) mustHave(t *testing.T, each int) {
	t.Helper()
	open := slices.DeleteFunc(o.github.Pulls(), func(pull fakes.Issue) bool { return pull.State != "open" })
	if got := []int{len(open), len(o.github.Branches()) - 1, len(o.slack.Messages()), len(o.honcho.Conclusions())}; slices.Min(got) != each || slices.Max(got) != each {
		t.Fatalf("pull requests, branches, cards and observations: %v, want %d of each", got, each)
	}
}

// mustBeDocumented checks that the manual shows this very pull request.
func mustBeDocumented(t *testing.T, pull fakes.Issue) {
	t.Helper()
	path := testenv.Root("docs", "delivery.md")
	page, err := os.ReadFile(path)
	before, rest, _ := strings.Cut(string(page), "````markdown\n")
	shown, after, _ := strings.Cut(rest, "\n````\n")
	want := pull.Title + "\n\n" + pull.Body
	switch {
	case err != nil || shown == want:
	case os.Getenv("DEBRIEF_UPDATE_DOCS") != "":
		err = os.WriteFile(path, []byte(before+"````markdown\n"+want+"\n````\n"+after), 0o644)
	default:
		t.Errorf("docs/delivery.md shows another pull request; run this test with DEBRIEF_UPDATE_DOCS=1\n%s", udiff.Unified("shown", "sent", shown, want))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheExampleGoesFromADryRunToAMergedSkill(t *testing.T) {
	t.Parallel()
	u, o := newConnectedUser(t)
	mustHold(t, u.run("run", "--dry-run"), "Would create the pull request", "Would create the card", "Would create the observation", "evals/evals.json on the branch")
	o.mustHave(t, 0)

	mustHold(t, u.run("run"), "sent the pull request", "/pull/1")
	o.mustHave(t, 1)
	mustBeDocumented(t, o.github.Pulls()[0])
	mustHold(t, u.run("status"), "open     pull request", "/pull/1")

	name := strings.TrimPrefix(o.github.Pulls()[0].Title, "Add the skill ")
	mustHold(t, u.try("", "approve", name).stderr, "/pull/1")
	o.github.Merge(1)
	u.run("run")
	mustHold(t, u.read(".claude/skills/"+name+"/SKILL.md"), "make migration")
	mustHold(t, u.run("status"), "nothing is waiting")
}

func TestErasingTakesBackWhatWasSent(t *testing.T) {
	t.Parallel()
	u, o := newConnectedUser(t)
	u.run("run")
	u.run("erase", "s5", "--yes")
	o.mustHave(t, 0)
	mustLack(t, o.github.Pulls()[0].Body, "column")
}

func TestStatusSaysWhatIsStuckAndWhy(t *testing.T) {
	t.Parallel()
	u, o := newConnectedUser(t)
	mustHold(t, u.run("status"), "10 due", "the next `debrief run` reflects", "nightly")
	o.github.Fail(fakes.Fault{Status: 401, Body: `{"message":"Bad credentials"}`})
	if got := u.try("", "run"); got.code != exitUnfinished {
		t.Fatalf("exit %d\n%s", got.code, got.stderr)
	}
	stuck := runJSON[status.Status](u, "status").Outbox[0]
	mustHold(t, string(stuck.State)+" "+stuck.Why, "stuck GitHub", "Bad credentials", "renew GITHUB_TOKEN")
}
