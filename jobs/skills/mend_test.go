package skills

import (
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
)

func TestAFailedUseCountsHoweverItWasAskedFor(t *testing.T) {
	reworded := madeUp("reworded/t1", "put the new manual online", "❌", "make site", "./ops/upload.sh site")
	reworded.Skills = []string{"docs"}
	offered, err := Mend(t.Context(), withLiveSkill(t, reworded), "docs", []string{reworded.ID})
	if err != nil || len(offered) != 1 || offered[0].Draft.Change != domain.RetireSkill {
		t.Fatalf("%v, %+v", err, offered)
	}
}
