//go:build emulator

package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-github/v60/github"
	"github.com/slack-go/slack"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/emulator"
	"github.com/debrief-dev/debrief/internal/model/modeltest"
)

// emulated is a user whose first run has reached the emulator.
type emulated struct {
	*user
	*emulator.Emulator
}

func newEmulated(t *testing.T, env ...string) emulated {
	t.Parallel()
	services := emulator.Start(t)
	e := emulated{newUser(t, append(services.Env(t), env...)...), services}
	e.run("run", e.write("events.jsonl", justEnough()))
	return e
}

func (e emulated) ok(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

// night runs again and returns the skill's proposal, which must be in this state.
func (e emulated) night(want domain.ProposalState) domain.Proposal {
	e.t.Helper()
	e.run("run")
	for _, p := range runJSON[[]domain.Proposal](e.user, "inbox", "--all") {
		if p.Kind == domain.KindSkill && p.State == want {
			return p
		}
	}
	e.t.Fatalf("no skill is %s:\n%s", want, e.run("inbox", "--all"))
	return domain.Proposal{}
}

func (e emulated) pull() *github.PullRequest {
	e.t.Helper()
	pulls, _, err := e.GitHub.PullRequests.List(e.t.Context(), emulator.Owner, emulator.Name, &github.PullRequestListOptions{State: "all"})
	if err != nil || len(pulls) != 1 {
		e.t.Fatalf("%d pull requests, %v", len(pulls), err)
	}
	return pulls[0]
}

func (e emulated) file(ref, path string) *github.RepositoryContent {
	e.t.Helper()
	file, _, _, err := e.GitHub.Repositories.GetContents(e.t.Context(), emulator.Owner, emulator.Name, path, &github.RepositoryContentGetOptions{Ref: ref})
	e.ok(err)
	return file
}

func (e emulated) text(ref, path string) string {
	e.t.Helper()
	text, err := e.file(ref, path).GetContent()
	e.ok(err)
	return text
}

func (e emulated) setState(state string) {
	_, _, err := e.GitHub.PullRequests.Edit(e.t.Context(), emulator.Owner, emulator.Name, e.pull().GetNumber(), &github.PullRequest{State: &state})
	e.ok(err)
}

func TestEmulatedPullRequestIsClosedReopenedRevisedAndMerged(t *testing.T) {
	e := newEmulated(t)
	path, head := ".claude/skills/"+e.night(domain.Proposed).Name+"/SKILL.md", e.pull().GetHead().GetRef()
	mustHold(t, e.text(head, path), "make migration")
	e.file(head, "README.md")
	e.setState("closed")
	e.night(domain.Rejected)
	e.setState("open")
	e.night(domain.Proposed)

	model := modeltest.New(t, func(call modeltest.Call) modeltest.Reply {
		if call.Purpose == "skill_revise" {
			return modeltest.Reply{Text: `{"edits":[{"find":"## Steps","replace":"## Steps, in order"}]}`}
		}
		return modeltest.Reply{Status: 429, Code: "insufficient_quota"}
	})
	_, _, err := e.GitHub.Issues.CreateComment(t.Context(), emulator.Owner, emulator.Name, e.pull().GetNumber(), &github.IssueComment{Body: new("Say that the steps are in order.")})
	e.ok(err)
	plain := e.env
	e.env = append(e.env, model.Env()...)
	e.run("run")
	e.env = plain
	mustHold(t, e.text(head, path), "## Steps, in order")

	_, _, err = e.GitHub.PullRequests.Merge(t.Context(), emulator.Owner, emulator.Name, e.pull().GetNumber(), "", nil)
	e.ok(err)
	if approved := e.night(domain.Active).Text; approved != e.text("main", path) {
		t.Errorf("what was approved is not what was merged:\n%s", approved)
	}
}

func TestEmulatedPullRequestKeepsAPersonsCommit(t *testing.T) {
	e := newEmulated(t)
	path, head := ".claude/skills/"+e.night(domain.Proposed).Name+"/SKILL.md", e.pull().GetHead().GetRef()
	theirs := e.text(head, path) + "- Ask before dropping a column.\n"
	_, _, err := e.GitHub.Repositories.UpdateFile(t.Context(), emulator.Owner, emulator.Name, path,
		&github.RepositoryContentFileOptions{Message: new("Add a pitfall"), Content: []byte(theirs), SHA: e.file(head, path).SHA, Branch: &head})
	e.ok(err)
	e.env = append(e.env, "DEBRIEF_GITHUB_QUOTES=off")
	e.night(domain.Proposed)
	mustHold(t, e.run("status"), "a person has committed")
	mustHold(t, e.text(head, path), theirs)
}

func TestEmulatedPullRequestIsWithdrawnOnErasing(t *testing.T) {
	e := newEmulated(t)
	e.run("erase", "s1", "--yes")
	if pull := e.pull(); pull.GetState() != "closed" || strings.Contains(pull.GetBody(), "column") {
		t.Errorf("it is %s, and says:\n%s", pull.GetState(), pull.GetBody())
	}
}

func TestEmulatedCardIsDecidedByItsOwner(t *testing.T) {
	e := newEmulated(t, "DEBRIEF_GITHUB_REPO=")
	// A workspace that has lost its store finds the card again.
	e.dir = t.TempDir()
	e.run("run", e.write("events.jsonl", justEnough()))
	owner, _ := e.Slack(t, "owner")
	_, bot := e.Slack(t, "bot")
	direct, _, _, err := owner.OpenConversation(&slack.OpenConversationParameters{Users: []string{bot}})
	e.ok(err)
	history, err := owner.GetConversationHistory(&slack.GetConversationHistoryParameters{ChannelID: direct.ID})
	if err != nil || len(history.Messages) != 1 {
		t.Fatalf("%+v, %v", history, err)
	}
	e.night(domain.Proposed)
	e.ok(owner.AddReaction("white_check_mark", slack.NewRefToMessage(direct.ID, history.Messages[0].Timestamp)))
	mustHold(t, e.read(".claude/skills/"+e.night(domain.Active).Name+"/SKILL.md"), "make migration")
}

func TestEmulatedIssueFinishesItsTask(t *testing.T) {
	e := newEmulated(t, "DEBRIEF_GITHUB_ISSUES=true")
	for i := range 3 {
		e.pipe(fmt.Sprintf(`{"type":"turn","session":"x%d","id":"t1","at":"2026-03-25T09:00:00Z","user":"u1","prompt":"Show the weekly revenue totals","reply":"Revenue is 42."}
{"type":"reaction","session":"x%[1]d","turn":"t1","at":"2026-03-25T09:01:00Z","user":"u1","emoji":"❌"}
`, i), "ingest", "-")
	}
	e.run("run")
	for _, p := range runJSON[[]domain.Proposal](e.user, "inbox") {
		if p.Kind == domain.KindRule {
			e.run("approve", p.ID)
			break
		}
	}
	e.run("run")
	e.run("run")
	issues, _, err := e.GitHub.Issues.ListByRepo(t.Context(), emulator.Owner, emulator.Name, &github.IssueListByRepoOptions{Labels: []string{"debrief"}})
	if issues = slices.DeleteFunc(issues, func(i *github.Issue) bool { return i.IsPullRequest() }); err != nil || len(issues) != 1 {
		t.Fatalf("%d issues, %v", len(issues), err)
	}
	_, _, err = e.GitHub.Issues.Edit(t.Context(), emulator.Owner, emulator.Name, issues[0].GetNumber(), &github.IssueRequest{State: new("closed")})
	e.ok(err)
	e.run("run")
	mustHold(t, e.run("tasks", "--json"), `"state": "done"`)
}
