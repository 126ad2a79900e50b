package sources

import (
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/prompts"
)

// transcript builds the turns of one person's session with an agent, from what happened in order.
type transcript struct {
	out     *output
	session domain.Session
	// open holds the latest turns, whose steps may still get results.
	open  []*draft
	count int
	// reacted is set after a typed reaction, since the agent's thanks belong to no turn.
	reacted bool
	// ours is set for a transcript of debrief's own model call.
	ours bool
}

type draft struct {
	domain.Turn
	reply     strings.Builder
	afterStep bool
	// calls finds a step by its call's id.
	calls map[string]int
}

// What stands for a prompt that has no words.
const (
	imagePrompt = "[image]"
	emptyPrompt = "[no text]"
)

// planOpenings begin the prompts that an agent writes for a person to send on.
var planOpenings = []string{"Implement the following plan:", "PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below"}

// active notes the time of the latest activity.
func (t *transcript) active(at domain.Time) { t.session.LastAt = max(t.session.LastAt, at) }

// prompt starts a turn, or marks the one before if the text is only a reaction. key may be empty.
func (t *transcript) prompt(name, key, text string) {
	if t.ours = t.ours || (t.count == 0 && strings.Contains(text, prompts.Signature)); t.ours {
		return
	}
	if typed := t.out.Reactions.Typed(text); len(typed) > 0 {
		if t.reacted = true; len(t.open) > 0 {
			last := t.open[len(t.open)-1]
			target := slices.Concat(last.Keys, []string{last.ID})[0] // A key is the same in a forked copy.
			for _, row := range typed {
				t.out.keep(domain.Evidence{Signals: []domain.Signal{{Target: target, User: domain.Me, Emoji: row.Emoji, At: t.session.LastAt}}})
			}
		}
		return
	}
	const mostOpen = 8
	t.close(max(0, len(t.open)-mostOpen))
	t.count++
	turn := &draft{Turn: domain.Turn{ID: domain.TurnID(t.session.ID, name), Session: t.session.ID, At: t.session.LastAt, Seq: t.count,
		User: domain.Me, Prompt: text, Scripted: hasAnyPrefix(text, planOpenings...)}, calls: map[string]int{}}
	if key != "" {
		turn.Keys = []string{key}
	}
	t.open, t.reacted = append(t.open, turn), false
}

// current returns the turn that the agent is answering, if there is one.
func (t *transcript) current() *draft {
	if t.reacted || len(t.open) == 0 {
		return nil
	}
	return t.open[len(t.open)-1]
}

func (t *transcript) say(text string) {
	turn := t.current()
	if text = strings.TrimSpace(text); turn == nil || text == "" {
		return
	}
	if turn.reply.Len() > 0 {
		turn.reply.WriteString("\n\n")
	}
	if turn.afterStep {
		turn.AnswerAt, turn.afterStep = turn.reply.Len(), false
	}
	turn.reply.WriteString(text)
}

func (t *transcript) call(id, tool, input string) {
	if turn := t.current(); turn != nil {
		turn.calls[id], turn.afterStep = len(turn.Steps), true
		turn.Steps = append(turn.Steps, domain.Step{Tool: tool, Input: input, OK: true})
	}
}

// step finds the latest call with this id, and its turn. Both are nil if there is none.
func (t *transcript) step(id string) (*draft, *domain.Step) {
	for _, turn := range slices.Backward(t.open) {
		if i, ok := turn.calls[id]; ok {
			return turn, &turn.Steps[i]
		}
	}
	return nil, nil
}

func (t *transcript) fail(id, output string) {
	if _, step := t.step(id); step != nil {
		step.OK, step.Output = false, output
	}
}

func (t *transcript) refuse(id string) {
	if _, step := t.step(id); step != nil {
		step.OK, step.Refused = false, true
	}
}

// interrupt notes that the person stopped the agent, unless a refused step already says so.
func (t *transcript) interrupt() {
	if turn := t.current(); turn != nil && (!turn.afterStep || !turn.Steps[len(turn.Steps)-1].Refused) {
		turn.Interrupted = true
	}
}

func (t *transcript) finish() { t.close(len(t.open)) }

// close hands over the oldest n turns.
func (t *transcript) close(n int) {
	if n == 0 {
		return
	}
	evidence := domain.Evidence{Sessions: []domain.Session{t.session}}
	for _, turn := range t.open[:n] {
		turn.Reply = turn.reply.String()
		evidence.Turns = append(evidence.Turns, turn.Turn)
	}
	t.open = slices.Delete(t.open, 0, n)
	t.out.keep(evidence)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
