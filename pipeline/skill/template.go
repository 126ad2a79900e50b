package skill

import (
	"slices"
	"strconv"
	"strings"
)

// argument is a flag with its value, or a plain word.
type argument struct {
	// label matches the argument across turns: the flag, or the word's place.
	label string
	// lead is the flag or the NAME= before the value, with its space if it has one.
	lead, value string
}

// command merges the ways in which the turns ran one command. A flag stays if
// most turns gave it, and a value that differs becomes an input.
func (in *inputs) command(g group) []string {
	switches := switchesOf(g)
	variants, plain := make([][]argument, len(g)), make([]int, len(g))
	for i, a := range g {
		variants[i], plain[i] = arguments(a.words, switches)
	}
	length, agreed := commonest(plain)
	fixed := length
	if !nearlyAll(agreed, len(g)) && (2*agreed <= len(g) || most(g, endsInPath)) {
		fixed = fixedPlaces(variants)
	}
	slots := map[string][]value{}
	for i, variant := range variants {
		for _, arg := range variant {
			if place, err := strconv.Atoi(arg.label); err != nil || fixed != length || plain[i] == length || place < g[i].depth {
				slots[arg.label] = append(slots[arg.label], value{g[i].turn, arg.value})
			}
		}
	}

	var words []string
	for _, arg := range typical(variants, slots) {
		values, flag := slots[arg.label], strings.TrimSpace(arg.lead)
		switch place, err := strconv.Atoi(arg.label); {
		case 2*len(values) <= len(g):
		case (err != nil || place < fixed) && isBranch(values, flag, words):
			words = append(words, arg.lead+in.branch(values))
		case err != nil || place < fixed:
			words = append(words, strings.TrimSpace(arg.lead+in.merge(values, flag)))
		case place == fixed && most(g, endsInPath):
			words = append(words, in.open("files"))
		case place == fixed:
			words = append(words, in.open("arguments"))
		}
	}
	if wrapper := g[0].wrapper; wrapper != "" && words[0] != "cd" && count(g, func(a action) bool { return a.wrapper == wrapper }) == len(g) {
		words = append([]string{wrapper}, words...)
	}
	return words
}

func endsInPath(a action) bool { return len(a.words) > 1 && isPath(a.words[len(a.words)-1]) }

// switchesOf finds the flags that take no value: some turn gave them none.
func switchesOf(g group) map[string]bool {
	switches := map[string]bool{}
	for _, a := range g {
		for i, word := range a.words {
			if i == len(a.words)-1 || isFlag(a.words[i+1]) || a.words[i+1] == "|" || isRedirect(a.words[i+1]) || isSwitch(word) ||
				strings.HasPrefix(word, "--no-") || (len(word) > 2 && strings.Trim(word[2:], "0123456789") == "") {
				switches[word] = true
			}
		}
	}
	return switches
}

// arguments labels a command's words, and counts those that belong to no flag.
func arguments(words []string, switches map[string]bool) (args []argument, plain int) {
	seen := map[string]int{}
	for i := 0; i < len(words); i++ {
		arg := argument{lead: assigned(words[i])}
		switch {
		case arg.lead != "":
			arg.value = words[i][len(arg.lead):]
		case words[i] == "cd" && i == 0 && len(words) > 3:
			arg.lead, arg.value = "cd ", words[1]+" &&"
			i += 2
		case isFlag(words[i]) && switches[words[i]]:
			arg.lead = words[i]
		case (isFlag(words[i]) || isRedirect(words[i])) && i+1 < len(words):
			field := assigned(words[i+1])
			arg.lead, arg.value = words[i]+" "+field, words[i+1][len(field):]
			i++
		default:
			args = append(args, argument{label: strconv.Itoa(plain), value: words[i]})
			plain++
			continue
		}
		seen[arg.lead]++
		arg.label = arg.lead + "#" + strconv.Itoa(seen[arg.lead])
		args = append(args, arg)
	}
	return args, plain
}

// fixedPlaces counts the leading plain words on which nearly all turns agree.
func fixedPlaces(variants [][]argument) int {
	all := slices.Concat(variants...)
	for place := 0; ; place++ {
		var values []string
		for _, arg := range all {
			if arg.label == strconv.Itoa(place) {
				values = append(values, zeroed(strings.TrimPrefix(arg.value, "./")))
			}
		}
		if _, agreed := commonest(values); !nearlyAll(agreed, len(variants)) {
			return max(place, 1)
		}
	}
}

// typical returns the variant that has most of the usual arguments, whose order the result follows.
func typical(variants [][]argument, slots map[string][]value) []argument {
	common := func(variant []argument) int {
		return count(variant, func(arg argument) bool { return 2*len(slots[arg.label]) > len(variants) })
	}
	return slices.MaxFunc(variants, func(a, b []argument) int { return common(a) - common(b) })
}
