package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/debrief-dev/debrief/jobs"
)

// showProgress keeps one line up to date on a terminal. The function that it returns clears the line.
func showProgress(w *jobs.Workspace) (finish func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	const clearLine = "\r\x1b[K"
	var mu sync.Mutex
	var shown time.Time
	w.Progress = func(stage string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if done < total && time.Since(shown) < 80*time.Millisecond {
			return
		}
		shown = time.Now()
		fmt.Fprintf(os.Stderr, "%s%s %d/%d", clearLine, stage, done, total)
	}
	return func() { fmt.Fprint(os.Stderr, clearLine) }
}
