package reflections

import (
	"context"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/model"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/collect"
	"github.com/debrief-dev/debrief/pipeline/reflection"
)

// Estimate is what reflecting on the due sessions would take, if every first answer were valid.
type Estimate struct {
	domain.Spend
	Nights int `json:"nights"`
	// OverCap counts the sessions left out because one call would already pass a cap.
	OverCap int `json:"over_cap"`
}

func estimate(ctx context.Context, w *jobs.Workspace, metered *model.Metered, due []string) (*Estimate, error) {
	const pageSize = 50
	var total Estimate
	caps, costOf := w.Config.Caps, map[string]float64{}
	for page := range slices.Chunk(due, pageSize) {
		conversations, err := w.Store.Conversations(ctx, page)
		if err != nil {
			return nil, err
		}
		for _, c := range conversations {
			switch likely, most := metered.Estimate(reflection.Request(c, budget(w))); {
			case !reflection.Readable(c):
			case most > min(caps.DayUSD, caps.SessionUSD) || min(caps.DayCalls, caps.SessionCalls) == 0:
				total.OverCap++
			default:
				costOf[c.ID] = likely
			}
		}
		w.Progress("estimating", len(costOf), len(due))
	}
	var costs []float64
	for _, id := range due {
		if usd, ok := costOf[id]; ok {
			costs, total.USD = append(costs, usd), total.USD+usd
		}
	}
	today, err := w.Store.SpentOn(ctx, w.Now().Date())
	total.Calls, total.Nights = len(costs), collect.Nights(costs, today, domain.Spend{Calls: caps.DayCalls, USD: caps.DayUSD})
	return &total, err
}
