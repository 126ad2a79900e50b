//go:build postgres

package main

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/debrief-dev/debrief/internal/fakes"
	"github.com/debrief-dev/debrief/internal/store/storetest"
)

func TestTheGuidesWorkflowKeepsItsStoreInPostgreSQL(t *testing.T) {
	t.Parallel()
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(codeBlocks(t, nightlyGuide, "yaml")[0]), &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs["night"].Steps
	learn := steps[len(steps)-1]

	github, database := fakes.NewGitHub(t), storetest.URL(t)
	bot := newUser(t, "DEBRIEF_DB="+database, "DEBRIEF_WORKSPACE="+fakes.Repo)
	bot.writeExample("events.jsonl")
	bot.follow(nightlyGuide)

	// As on Actions, a secret or a variable that is not set is empty.
	expressions := map[string]string{"secrets.DEBRIEF_DB": database, "github.repository": fakes.Repo, "secrets.GITHUB_TOKEN": fakes.GitHubToken}
	mustRememberANo(t, github, func() *user {
		runner := newUser(t, append(github.Env(), "DEBRIEF_GITHUB_REPO=", "GITHUB_TOKEN=")...)
		for name, expression := range learn.Env {
			runner.env = append(runner.env, name+"="+expressions[strings.Trim(expression, "${} ")])
		}
		if printed := runner.shell(learn.Run); printed != "" {
			t.Fatalf("a good night printed:\n%s", printed)
		}
		return runner
	})
	bot.run("run")
	mustHold(t, bot.read("MEMORY.md"), "shop-staging-2")
}
