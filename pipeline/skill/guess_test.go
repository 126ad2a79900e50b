package skill

import "testing"

func TestOneStrayFailureDoesNotAmendALiveSkill(t *testing.T) {
	for want, pitfall := range map[int][]Line{
		0: {{Text: "Do not skip `make site`", Turns: []string{"a/1"}}, {Text: "Do not use `rsync`", Key: "rsync", Quotes: true, Turns: []string{"a/1"}}},
		2: {{Text: "Do not skip `make site`", Turns: []string{"a/1", "b/1"}}, {Text: "A user corrected this before", Quotes: true, Turns: []string{"a/2"}}},
	} {
		if _, got := Missing(Recipe{Pitfalls: pitfall}, "Run `make site`.", nil); len(got) != want {
			t.Errorf("got %+v, want %d", got, want)
		}
	}
}
