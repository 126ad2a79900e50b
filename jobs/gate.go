package jobs

import (
	"github.com/debrief-dev/debrief/internal/config"
	"github.com/debrief-dev/debrief/pipeline/feedback"
)

// Gate returns stage A with the user's extra markers.
func Gate(settings *config.Config) *feedback.Gate {
	f := settings.Feedback
	return feedback.NewGate(feedback.Extra{Markers: f.Markers, Lasting: f.Lasting, Referents: f.Referents, Ignore: f.Ignore})
}
