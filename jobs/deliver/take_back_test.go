package deliver

import (
	"fmt"
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
)

func TestAWithdrawnProposalTakesItsPullRequestBack(t *testing.T) {
	s := newScene(t, withGitHub)
	p := s.propose("release")
	s.night()
	s.ok(s.w.Store.Withdraw(t.Context(), p.ID))
	s.night()
	pull := s.pull()
	equal(s, "state", pull.State, "closed")
	s.lacks(fmt.Sprint(pull, s.github.Files(pull.HeadSHA)), "please", "release")
	equal(s, "the branches left", only(s, s.github.Branches()), "main")
	actions, err := s.w.Store.Actions(t.Context())
	s.ok(err)
	equal(s, "actions left", len(actions), 0)

	s.propose("release")
	s.night()
	s.state(p.ID, domain.Proposed)
	equal(s, "the state of the pull request once the evidence is back", s.github.Pulls()[1].State, "open")
}

func TestWithdrawingLeavesAPersonsWorkOpen(t *testing.T) {
	s := newScene(t, withGitHub)
	p := s.propose("release")
	s.night()
	s.github.Commit(s.pull().Head, map[string]string{"NOTES.md": "mine"})
	s.ok(s.w.Store.Withdraw(t.Context(), p.ID))
	s.night()
	equal(s, "state", s.pull().State, "open")
	equal(s, "their file", s.github.Files(s.pull().Head)["NOTES.md"], "mine")
	s.lacks(s.pull().Body, "please")
}

func TestAnErasedTurnLeavesAMergedPullRequest(t *testing.T) {
	s := newScene(t, withGitHub)
	p := s.propose("release")
	s.night()
	s.github.Merge(1)
	s.night()
	s.ok(s.w.Store.EraseTurns(t.Context(), p.Evidence[:1]))
	s.night()
	s.lacks(s.pull().Body, "please")
	s.holds(s.pull().Body, "### Checks")
	equal(s, "deliveries afterwards", len(s.night().Sent), 0)
}

func TestAnErasedTurnLeavesTheCommitsOfAnOpenPullRequest(t *testing.T) {
	s := newScene(t, withGitHub)
	p := s.propose("release")
	s.night()
	s.ok(s.w.Store.EraseTurns(t.Context(), p.Evidence[:1]))
	p.Evidence, p.Draft.Evals = p.Evidence[1:], "{}"
	s.ok(s.w.Store.Propose(t.Context(), p))
	s.night()
	s.holds(string(s.github.Calls("PATCH", "/git/refs")[0].Body), `"force":true`)
	equal(s, "the skill", s.github.Files(s.pull().Head)[skillPath("release")], p.Text)
	s.lacks(s.pull().Body, "number 0")
	s.holds(s.pull().Body, "number 1")
}

func TestTheOutboxHoldsNoWordsFromAConversation(t *testing.T) {
	s := newScene(t, withGitHub, withSlack, withHoncho)
	s.propose("a-twenty-letter-name-then-zebra")
	s.aboutMe("s/t1", "u13", "You like a zebra.")
	s.night()
	actions, err := s.w.Store.Actions(t.Context())
	s.ok(err)
	equal(s, "actions", len(actions), 3)
	s.lacks(fmt.Sprint(actions), "zebra")
}
