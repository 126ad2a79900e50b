package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/testenv"
)

// scorePatterns runs debrief on the labelled sets. It returns the mean share of
// groups of three or more that are 80% one job, and of jobs that have such a group.
func scorePatterns(t *testing.T, env ...string) (clean, found float64) {
	sets := []string{"agent", "banking", "clinc", "shell"}
	for _, set := range sets {
		events, labels, jobs := labelledEvents(t, set)
		u := newUser(t, env...)
		u.pipe(events, "run", "--quiet", "-")
		var groups, cleanGroups float64
		foundJobs := map[string]bool{}
		for _, p := range runJSON[[]domain.Pattern](u, "patterns") {
			if len(p.Turns) < 3 {
				continue
			}
			groups++
			counts := map[string]int{}
			for _, turn := range p.Turns {
				counts[labels[turn]]++
			}
			for label, n := range counts {
				if label != "" && 5*n >= 4*len(p.Turns) {
					cleanGroups, foundJobs[label] = cleanGroups+1, true
				}
			}
		}
		clean += cleanGroups / groups / float64(len(sets))
		found += float64(len(foundJobs)) / float64(jobs*len(sets))
	}
	t.Logf("clean %.3f, found %.3f", clean, found)
	return clean, found
}

func labelledEvents(t *testing.T, set string) (events string, labels map[string]string, jobs int) {
	data, err := os.ReadFile(testenv.Shared(t, "eval", "clusters-"+set+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var lines strings.Builder
	labels, distinct := map[string]string{}, map[string]bool{"": true}
	for line := range bytes.Lines(data) {
		row := decode[struct {
			ID, Label string
			Prompt    json.RawMessage
		}](t, string(line))
		labels[row.ID+"/t"], distinct[row.Label] = row.Label, true
		fmt.Fprintf(&lines, `{"type":"turn","session":%q,"id":"t","at":"2026-03-02T09:00:00Z","prompt":%s}`+"\n", row.ID, row.Prompt)
	}
	return lines.String(), labels, len(distinct) - 1
}

func TestPatternsOnTheLabelledSets(t *testing.T) {
	t.Parallel()
	if clean, found := scorePatterns(t); clean < 0.78 || found < 0.56 {
		t.Error("want at least 0.78 clean and 0.56 found")
	}
}
