package skill

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var heredocStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<<-?\s*['"]?(\w+)`) })

// commands splits a shell line into its commands, each as its words with their
// quotes. A pipeline is one command. A line that does not parse has none.
func commands(line string) [][]string {
	file, err := parseShell(line)
	if err != nil {
		// Sources cut a long line short, usually inside a here-document or a quoted text.
		if open := heredocStart().FindAllStringSubmatch(line, -1); open != nil {
			line += "\n" + open[len(open)-1][1] + "\n)"
		}
		line += `"`
		file, err = parseShell(line)
	}
	if err != nil {
		return nil
	}
	s := script{source: line}
	s.statements(file.Stmts)
	return s.commands
}

func parseShell(line string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(line), "")
}

type script struct {
	source   string
	folder   string
	commands [][]string
}

func (s *script) statements(statements []*syntax.Stmt) {
	for _, statement := range statements {
		s.statement(statement)
	}
}

func (s *script) statement(statement *syntax.Stmt) {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		switch command.Op {
		case syntax.AndStmt:
			s.statements([]*syntax.Stmt{command.X, command.Y})
		case syntax.OrStmt:
			s.statement(command.X) // The right side may never have run.
		default:
			s.add(s.pipeline(statement))
		}
	case *syntax.Subshell:
		outer := s.folder
		s.statements(command.Stmts)
		s.folder = outer
	case *syntax.Block:
		s.statements(command.Stmts)
	case *syntax.ForClause:
		s.statements(command.Do)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			s.statement(command.Stmt)
		}
	case *syntax.CallExpr:
		s.add(s.pipeline(statement))
	}
}

func (s *script) add(words []string) {
	switch {
	case len(words) == 0:
	case len(words) == 2 && words[0] == "cd":
		s.folder = words[1]
	case s.folder == "" || unquote(s.folder) == "." || s.folder == "..":
		s.commands = append(s.commands, words)
	default:
		s.commands = append(s.commands, slices.Concat([]string{"cd", s.folder, "&&"}, words))
	}
}

// pipeline returns a pipeline's words, without the filters that only shorten what it prints.
func (s *script) pipeline(statement *syntax.Stmt) []string {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		left, right := s.pipeline(command.X), s.pipeline(command.Y)
		if len(right) == 0 || (isLooker(right[0]) && !slices.Contains(right, ">")) {
			return left
		}
		return slices.Concat(left, []string{"|"}, right)
	case *syntax.CallExpr:
		if len(command.Args) == 0 {
			return nil
		}
		var words []string
		for _, variable := range command.Assigns {
			words = append(words, s.text(variable))
		}
		for _, word := range command.Args {
			words = append(words, s.word(word))
		}
		return append(words, s.redirections(statement)...)
	}
	return nil
}

func (s *script) redirections(statement *syntax.Stmt) (words []string) {
	for _, redirect := range statement.Redirs {
		switch target := s.text(redirect.Word); {
		case redirect.Hdoc != nil:
			words = append(words, "<<<", `"`+strings.TrimSpace(s.heredoc(redirect))+`"`)
		case redirect.N == nil && target != "/dev/null" && slices.Contains([]string{">", ">>", "<"}, redirect.Op.String()):
			words = append(words, redirect.Op.String(), target)
		}
	}
	return words
}

// word returns a word as it was written, except that "$(cat <<EOF … EOF)" becomes the text that it holds.
func (s *script) word(word *syntax.Word) string {
	text := s.text(word)
	syntax.Walk(word, func(node syntax.Node) bool {
		if redirect, ok := node.(*syntax.Redirect); ok && redirect.Hdoc != nil {
			before, _, _ := strings.Cut(text, "$(")
			text = before + strings.TrimSpace(s.heredoc(redirect)) + `"`
		}
		return true
	})
	return text
}

func (s *script) heredoc(redirect *syntax.Redirect) string {
	return strings.TrimSuffix(strings.TrimSpace(s.text(redirect.Hdoc)), unquote(s.text(redirect.Word)))
}

func (s *script) text(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.source))
	return s.source[min(int(node.Pos().Offset()), end):end]
}

// unquote removes the quotes around a whole word.
func unquote(word string) string {
	if len(word) > 1 && word[0] == word[len(word)-1] && (word[0] == '"' || word[0] == '\'') {
		return word[1 : len(word)-1]
	}
	return word
}

var assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-{0,2}[A-Za-z_][\w.-]*=`) })

// assigned returns the NAME= or --name= with which a word starts, or "".
func assigned(word string) string {
	if !strings.Contains(word, "=") {
		return ""
	}
	return assignment().FindString(word)
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }
