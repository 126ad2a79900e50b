//go:build !linux

package bench

import (
	"math"
	"os"
)

// Memory is measured on Linux only.
func peakMegabytes(*os.ProcessState) float64 { return math.NaN() }
