package skill

import (
	"encoding/json"
	"strings"
)

// toolArguments merges the inputs that the turns gave one tool. An argument stays if most turns gave it.
func (in *inputs) toolArguments(g group) (merged []string) {
	var names []string
	given := map[string][]value{}
	for _, a := range g {
		for _, arg := range jsonArguments(a.words[0]) {
			if given[arg.label] == nil {
				names = append(names, arg.label)
			}
			given[arg.label] = append(given[arg.label], value{a.turn, arg.value})
		}
	}
	for _, name := range names {
		switch values := given[name]; {
		case 2*len(values) <= len(g):
		case name == "":
			merged = append(merged, in.merge(values, ""))
		case most(values, func(v value) bool { return v.text[0] == '"' && strings.ContainsAny(v.text, " /") }):
			merged = append(merged, name+"="+in.merge(values, name))
		default:
			// What ids or lists have in common is chance, where a query or a path has a form.
			merged = append(merged, name+"="+in.mergeWhole(values, name))
		}
	}
	return merged
}

// jsonArguments returns an object's members in order, also if a source cut it short. Any other input is one argument with no name.
func jsonArguments(input string) (args []argument) {
	decoder := json.NewDecoder(strings.NewReader(input))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		if input = strings.TrimSpace(input); input == "" {
			return nil
		}
		return []argument{{value: input}}
	}
	for decoder.More() {
		key, _ := decoder.Token()
		name, ok := key.(string)
		if !ok {
			break
		}
		rest := strings.TrimLeft(input[decoder.InputOffset():], ": ")
		var member json.RawMessage
		if decoder.Decode(&member) != nil {
			return append(args, argument{label: name, value: rest + `"`})
		}
		args = append(args, argument{label: name, value: string(member)})
	}
	return args
}
