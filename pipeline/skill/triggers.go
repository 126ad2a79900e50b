package skill

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/debrief-dev/debrief/internal/domain"
)

const (
	// goodFit is the share of a request's words that a description must hold to claim it.
	goodFit = 0.5
	// nearestOthers is how many neighbouring requests a description is tried on.
	nearestOthers = 10
)

var (
	boilerplate = sync.OnceValue(func() []string {
		return terms("use used when user asks something like the way this project does skill mentions says")
	})
	exclusion = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(not for|do not use|don['’]t use|never use)\b[^.]*`)
	})
	catchAll = sync.OnceValue(func() *regexp.Regexp {
		const scope = `\s*([,.;:!)]|$|\b(and|or|at all|whatsoever|that the user|the user|from the user|you|in this|of any)\b)`
		return regexp.MustCompile(`(?i)\b(any|all|every)\s+((kinds?|types?|sorts?) of\s+)?((user|coding|code|software|development|programming|engineering|other)\s+)*` +
			`(tasks?|requests?|questions?|messages?|prompts?|work|situations?|conversations?|problems?|jobs?|topics?)` + scope +
			`|\b(for|with|on|about|asks?|does|do)\s+(anything|everything)` + scope + `|\balways (use|load|apply)( (this|it))?( skill)?` + scope)
	})
)

// groundOf returns the terms by which an agent would choose a skill.
func groundOf(file File) []string {
	ground := terms(strings.ReplaceAll(file.Name, "-", " ") + " " + exclusion().ReplaceAllString(file.Description, ""))
	return slices.DeleteFunc(ground, func(term string) bool { return slices.Contains(boilerplate(), term) })
}

// fit is the share of a request's terms that are on a skill's ground.
func fit(request, ground []string) float64 {
	return float64(overlap(request, ground)) / float64(max(1, len(request)))
}

// checkTriggers tries a description, by its words, on requests that should load the skill and on those that should not.
func checkTriggers(file File, trial Trial) domain.Check {
	const name = "triggers"
	ground := groundOf(file)
	if catchAll().MatchString(file.Description) || len(ground) == 0 {
		return failed(name, "the description is too broad: it claims any request; name the job")
	}
	own := fits(trial.cases(), ground)
	fitting := count(own, func(score float64) bool { return score > 0 })
	if 2*fitting < len(own) {
		return failed(name, "the description fits only %d of %d ✅ requests; use the words that people ask with", fitting, len(own))
	}
	// Another request is claimed if it fits as well as the skill's own usually do.
	bar := goodFit
	if len(own) > 0 {
		bar = max(bar, own[len(own)/2])
	}
	claims := func(score float64) bool { return score >= bar }
	others := slices.DeleteFunc(slices.Clone(trial.Nearest), func(turn domain.Turn) bool { return follows(turn, file) || AsksAlike(turn, trial.Verified) })
	near := fits(others[:min(len(others), nearestOthers)], ground)
	if claimed := count(near, claims); claimed > 2 && 2*claimed > len(near) {
		return failed(name, "the description is too broad: it also fits %d of the %d nearest other requests", claimed, len(near))
	}
	if claimed := count(trial.Pool, func(r pooled) bool { return fit(r.terms, ground) >= goodFit }); claimed > 4 && 3*claimed > len(trial.Pool) {
		return failed(name, "the description is too broad: it fits %d of %d requests for other jobs", claimed, len(trial.Pool))
	}
	for _, other := range trial.Skills {
		if theirs := groundOf(other); other.Name != file.Name && len(theirs) > 1 && nearlyAll(overlap(theirs, ground), len(theirs)) {
			return failed(name, "the description covers the ground of the skill %s", other.Name)
		}
	}

	held := fmt.Sprintf("fits %d of %d held-out ✅ requests", fitting, len(own))
	switch {
	case len(own) == 0:
		held = "not held out, and no turn has a ✅ of its own to try"
	case len(trial.HeldOut) == 0:
		held = fmt.Sprintf("not held out; fits %d of %d ✅ requests", fitting, len(own))
	}
	return passed(name, "%s; claims %d of the %d nearest other requests and no other skill's ground", held, count(near, claims), len(near))
}

// fits scores the turns' requests, lowest first. "Yes, do it" has no words to score.
func fits(turns []domain.Turn, ground []string) (scores []float64) {
	for _, turn := range turns {
		if own := terms(request(turn)); len(own) > 0 {
			scores = append(scores, fit(own, ground))
		}
	}
	slices.Sort(scores)
	return scores
}
