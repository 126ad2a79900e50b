package cluster

import (
	"runtime"
	"sync"
)

// inParts divides the indexes below n among the processors. Each index's result
// must depend on no other's, so that any number of processors gives the same.
func inParts(n int, do func(from, to int)) {
	const smallest = 256
	size := max(smallest, n/runtime.GOMAXPROCS(0)+1)
	var parts sync.WaitGroup
	for from := 0; from < n; from += size {
		parts.Go(func() { do(from, min(n, from+size)) })
	}
	parts.Wait()
}
