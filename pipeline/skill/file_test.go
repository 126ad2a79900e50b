package skill

import "testing"

// FuzzParse gives it what a person might save as a SKILL.md.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "---\n---", "---\r\nname: a\r\ndescription: >\r\n  Use it.\r\n---\r\n## Steps\r\n1. Go.\r\n", "---\nname: [a\n---\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse(text)
		if problems := Problems(text, "a"); len(problems) == 0 && (err != nil || file.Name != "a" || file.Description == "") {
			t.Errorf("%q passes the rules, but is read as %+v, %v", text, file, err)
		}
	})
}
