package cluster

// Ask is one request.
type Ask struct {
	Text, Project string
	// Steps is from StepKinds.
	Steps string
	// Embedding is from Quantise. Either every ask has one or none has.
	Embedding []byte
}

// Jobs groups the asks that are for the same job, each group's most typical first. One-offs are in no group.
func Jobs(asks []Ask) [][]int {
	texts := make([]string, len(asks))
	for i := range asks {
		texts[i] = asks[i].Text
	}
	var jobs [][]int
	for _, group := range Texts(texts, 0.55) {
		if len(group) > 1 {
			jobs = append(jobs, group)
		}
	}
	return jobs
}
