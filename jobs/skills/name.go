package skills

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/pipeline/skill"
)

// name keeps a draft's name, or picks one that no skill or proposal has.
func (d *drafting) name(ctx context.Context) (string, error) {
	if d.pending.ID != "" && isAddition(d.pending) {
		return d.pending.Name, nil
	}
	lent, err := d.nominatedName(ctx)
	taken := slices.Concat(d.known, d.wanted).names()
	for _, file := range d.live {
		taken = append(taken, file.Name)
	}
	base := cmp.Or(lent, d.recipe.Name, "job")
	name := base
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name, err
}

// nominatedName returns the name that a model's reflection gave to these turns' job, or "".
func (d *drafting) nominatedName(ctx context.Context) (string, error) {
	ids := domain.TurnIDs(d.seen)
	nominations, err := d.w.Store.Nominations(ctx, domain.SessionsOf(ids))
	for _, reflection := range nominations {
		if reflection.Model != domain.NoModel && slices.ContainsFunc(reflection.SkillTurns, func(id string) bool { return slices.Contains(ids, id) }) {
			return skill.ValidName(reflection.SkillSlug), err
		}
	}
	return "", err
}
