// Package report gathers and writes the report. It is not a public API.
package report

import (
	"bytes"
	"context"
	"os"
	"strconv"
	"time"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/writers/report"
)

const (
	week = 7 * 24 * time.Hour

	// beganFact is when the first report was written, and stampFact what the latest was made from.
	beganFact = "report began"
	stampFact = "report stamp"
)

// Path is where the nightly run leaves the report in a format.
func Path(w *jobs.Workspace, format string) string { return w.StatePath("reports", "report."+format) }

// Render writes the report to .debrief/reports, unless it is there and nothing
// has changed today. No older copy is kept, so that erased text is in none.
func Render(ctx context.Context, w *jobs.Workspace) error {
	if w.DryRun {
		return nil
	}
	return w.Rendering(ctx, func() error {
		stamp, err := w.Store.ReportStamp(ctx)
		if err != nil {
			return err
		}
		stamp += " " + w.Now().Date()
		last, err := w.Store.Fact(ctx, stampFact)
		if err != nil || (last == stamp && exists(Path(w, report.Markdown)) && exists(Path(w, report.HTML))) {
			return err
		}
		if last == "" {
			if err := w.Store.SetFact(ctx, beganFact, strconv.FormatInt(int64(w.Now()), 10)); err != nil {
				return err
			}
		}
		if err := write(ctx, w); err != nil {
			return err
		}
		return w.Store.SetFact(ctx, stampFact, stamp)
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func write(ctx context.Context, w *jobs.Workspace) error {
	r, err := Build(ctx, w, 0)
	if err != nil {
		return err
	}
	for _, format := range []string{report.Markdown, report.HTML} {
		var page bytes.Buffer
		if err := report.Write(&page, r, format); err != nil {
			return err
		}
		if err := w.WriteFile(Path(w, format), page.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// Digest words the last seven days as plain text, or returns "" if there is nothing to say.
func Digest(ctx context.Context, w *jobs.Workspace) (string, error) {
	r, err := Build(ctx, w, domain.At(w.Now().Std().Add(-week).Truncate(24*time.Hour)))
	return report.Digest(r), err
}
