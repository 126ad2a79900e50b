package schemas_test

import (
	"encoding/json"
	"testing"

	"github.com/debrief-dev/debrief/schemas"
)

type answerNode struct {
	Type       string
	Properties map[string]answerNode
	Items      *answerNode
	Required   []string
	Open       *bool `json:"additionalProperties"`
}

func TestEveryProviderTakesTheReflectionSchema(t *testing.T) {
	var root answerNode
	if err := json.Unmarshal(schemas.For[schemas.Reflection]().JSON(), &root); err != nil {
		t.Fatal(err)
	}
	var walk func(path string, node answerNode)
	walk = func(path string, node answerNode) {
		switch {
		case node.Type == "":
			t.Errorf("%s is a reference or a union", path)
		case node.Items != nil:
			walk(path+"[]", *node.Items)
		case node.Type == "object" && (node.Open == nil || *node.Open || len(node.Required) != len(node.Properties)):
			t.Errorf("%s is open, or has an optional field", path)
		}
		for name, property := range node.Properties {
			walk(path+"."+name, property)
		}
	}
	walk("reflection", root)
}
