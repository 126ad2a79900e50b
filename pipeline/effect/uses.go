package effect

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/words"
	"github.com/debrief-dev/debrief/pipeline/feedback"
	"github.com/debrief-dev/debrief/schemas"
)

// Results returns how each turn of a conversation went. It is zero for an
// outdated turn, and for a correction that led to no work of its own.
func Results(turns []domain.Turn, gate *feedback.Gate) []domain.Result {
	results := make([]domain.Result, len(turns))
	for i, turn := range turns {
		corrects := i > 0 && gate.Check(turns[i-1].Answer(), turn.Typed()).Hit
		if corrects {
			results[i-1].Corrected = true
		}
		if !turn.Marks.Has(schemas.Outdated) && (!corrects || len(turn.Steps)+len(turn.Marks)+len(turn.Skills) > 0) {
			results[i] = resultOf(turn)
		}
	}
	return results
}

func resultOf(turn domain.Turn) domain.Result {
	own := slices.DeleteFunc(slices.Clone(turn.Marks), func(mark domain.Mark) bool { return mark.Bulk })
	r := domain.Result{Turn: turn.ID, At: turn.At, User: turn.User, Job: turn.Job, Verdict: own.Verdict(), Bulk: turn.Marks.BulkOnly()}
	for _, step := range turn.Steps {
		// Loading a skill is no part of the work.
		if step.Tool == "Skill" && step.OK || len(skillsRead(step)) > 0 {
			continue
		}
		if r.Steps++; !step.OK && !step.Refused {
			r.Errors++
		}
	}
	return r
}

// Loaded returns the skills that a turn loaded: those that its source names, and those whose SKILL.md it read but did not change.
func Loaded(turn domain.Turn) []string {
	var read []string
	for _, step := range turn.Steps {
		read = append(read, skillsRead(step)...)
	}
	read = slices.DeleteFunc(read, func(name string) bool {
		return slices.ContainsFunc(turn.Steps, func(step domain.Step) bool {
			return isWriter(strings.ToLower(step.Tool)) && slices.Contains(skillsIn(step.Input), name)
		})
	})
	return domain.Set(turn.Skills, read)
}

var (
	isReader  = words.Set(`read read_file view cat sed head less bat nl type get-content`)
	isWriter  = words.Set(`edit multiedit write apply_patch edit_file write_file`)
	skillPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w.-]+)[/\\]+SKILL\.md`) })
)

func skillsRead(step domain.Step) []string {
	if !step.OK || !strings.Contains(step.Input, "SKILL.md") {
		return nil
	}
	if isReader(strings.ToLower(step.Tool)) {
		return skillsIn(step.Input)
	}
	var names []string
	for command := range strings.FieldsFuncSeq(step.Input, func(r rune) bool { return strings.ContainsRune("&;|\n", r) }) {
		program, rest, _ := strings.Cut(strings.TrimSpace(command), " ")
		if rest, _, _ = strings.Cut(rest, ">"); isReader(strings.ToLower(program)) && !strings.HasPrefix(rest, "-i") {
			names = append(names, skillsIn(rest)...)
		}
	}
	return names
}

func skillsIn(text string) (names []string) {
	for _, match := range skillPath().FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}
