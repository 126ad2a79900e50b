package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
)

const (
	deployDraft = ".debrief/drafts/deploy-service/SKILL.md"
	deployEvals = ".debrief/drafts/deploy-service/evals/evals.json"
	deployLive  = ".claude/skills/deploy-service/SKILL.md"
)

// deployEvents makes up a session for each service, in which it is deployed and the answer gets emoji, if any.
func deployEvents(emoji string, services ...string) string {
	var events strings.Builder
	for _, service := range services {
		day := 1 + len(service)
		fmt.Fprintf(&events, `{"type":"turn","session":%[1]q,"id":"t1","at":"2026-03-%02[2]dT09:00:00Z","user":"u1","prompt":"Deploy the %[1]s service",`+
			`"reply":"%[1]s is live.","steps":[{"tool":"Bash","input":"make image APP=%[1]s","ok":true},`+
			`{"tool":"Bash","input":"./ops/rollout.sh %[1]s","ok":true},{"tool":"Bash","input":"make smoke","ok":true}]}`+"\n", service, day)
		if emoji != "" {
			fmt.Fprintf(&events, `{"type":"reaction","session":%q,"turn":"t1","at":"2026-03-%02dT09:01:00Z","user":"me","emoji":%q}`+"\n", service, day, emoji)
		}
	}
	return events.String()
}

// correctedDeploy makes up a ❌ deployment and what the person said next.
func correctedDeploy(service, correction string) string {
	said, _ := json.Marshal(correction)
	return deployEvents("❌", service) +
		fmt.Sprintf(`{"type":"turn","session":%q,"id":"t2","at":"2026-03-28T09:00:00Z","user":"u1","prompt":%s,"reply":"Understood."}`+"\n", service, said)
}

// learnFrom adds events to the user's history and runs.
func (u *user) learnFrom(events string) (drafts []string) {
	u.t.Helper()
	path := u.write("history.jsonl", u.read("history.jsonl")+events)
	return runJSON[struct{ Drafts []string }](u, "run", path).Drafts
}

// waitingSkills returns the skill proposals in the inbox.
func (u *user) waitingSkills() (found []domain.Proposal) {
	u.t.Helper()
	for _, p := range runJSON[[]domain.Proposal](u, "inbox") {
		if p.Kind == domain.KindSkill {
			found = append(found, p)
		}
	}
	return found
}
