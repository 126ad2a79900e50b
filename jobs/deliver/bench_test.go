package deliver

import (
	"fmt"
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/jobs/jobstest"
)

// BenchmarkQuietNight is both stages at 10,000 sessions, with nothing set up and nothing new.
func BenchmarkQuietNight(b *testing.B) {
	w := jobstest.New(b)
	turns := make([]domain.Turn, 10_000)
	for i := range turns {
		turns[i] = domain.Turn{ID: fmt.Sprint(i, "/t1"), At: w.Now(), User: "u13", Prompt: "hello", Reply: "Hello."}
		if i%100 == 0 {
			turns[i].Marks = domain.Marks{{Emoji: "👤", User: "u13"}}
		}
	}
	jobstest.Add(b, w, turns...)
	night := func() {
		err := Sync(b.Context(), w)
		if _, runErr := Run(b.Context(), w); err != nil || runErr != nil {
			b.Fatal(err, runErr)
		}
	}
	night()
	for b.Loop() {
		night()
	}
}
