package feedback

// Request is what a person asks about their own preferences.
type Request struct {
	List, Forget bool
	// Explicit means that they said "preference", so that they cannot mean anything else.
	Explicit bool
	// About is the subject of the preference to forget.
	About Stance
}

// Request reads "what are my preferences?" and "forget the one about the weather".
func (g *Gate) Request(prompt string) Request {
	const longest = 30
	m := g.read(prompt)
	if len(m.tokens) > longest {
		return Request{}
	}
	if !m.has(forgetting) {
		return Request{List: m.has(listing)}
	}
	return Request{Forget: true, Explicit: m.has(ourWord), About: m.stance(ourWord, forgetVerb)}
}

// Names returns the share of a request's subject that a line has too, from 0 to 1.
func (s Stance) Names(line Stance) float64 {
	shared, _ := line.overlap(s)
	return float64(shared) / float64(max(1, len(s.Terms)))
}
