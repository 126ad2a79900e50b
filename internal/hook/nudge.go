package hook

import (
	"context"
	"fmt"
	"strings"

	"github.com/debrief-dev/debrief/jobs/patterns"
	"github.com/debrief-dev/debrief/jobs/recall"
)

const (
	// repeatFact is the session whose running turn repeats an unverified job, then how often that was asked for.
	repeatFact = "hook repeat"
	nudgedFact = "hook nudged"
)

// noteRepeat remembers, until the reply is finished, that the prompt asks for a job that has no skill yet.
func (h Hook) noteRepeat(ctx context.Context, in Input, hits []recall.Hit) error {
	if len(hits) == 0 {
		return nil
	}
	w := h.Workspace
	if last, err := w.Store.Fact(ctx, nudgedFact); err != nil || last == w.Now().Date() {
		return err
	}
	repeated, err := patterns.Holding(ctx, w, []string{hits[0].ID})
	if err != nil || len(repeated) == 0 || repeated[0].Verified >= w.Config.Skills.MinTurns {
		return err
	}
	return w.Store.SetFact(ctx, repeatFact, fmt.Sprintf("%s\n%d", in.Session, len(repeated[0].Turns)))
}

// nudge tells the person what a ✅ would do, at most once a day.
func (h Hook) nudge(ctx context.Context, in Input) (Output, error) {
	w := h.Workspace
	repeat, err := w.Store.Fact(ctx, repeatFact)
	times, ok := strings.CutPrefix(repeat, in.Session+"\n")
	if err != nil || !ok {
		return Output{}, err
	}
	for name, value := range map[string]string{repeatFact: "", nudgedFact: w.Now().Date()} {
		if err := w.Store.SetFact(ctx, name, value); err != nil {
			return Output{}, err
		}
	}
	return Output{Message: "debrief: you have asked for this job " + times + " times before. If it went well, send ✅ alone; a few of those make it a skill."}, nil
}
