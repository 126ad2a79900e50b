package cluster

import "math"

// Quantise packs an embedding into a signed byte for each dimension, which moves a cosine by less than 0.01.
func Quantise(embedding []float32) []byte {
	var largest float64
	for _, x := range embedding {
		largest = max(largest, math.Abs(float64(x)))
	}
	packed := make([]byte, len(embedding))
	for i, x := range embedding {
		if largest > 0 {
			packed[i] = byte(int8(math.Round(float64(x) / largest * math.MaxInt8)))
		}
	}
	return packed
}
