package report

import (
	"embed"
	htmltemplate "html/template"
	"strings"
	"sync"
	"text/template"

	"github.com/debrief-dev/debrief/internal/inert"
)

//go:embed report.md.tmpl report.html.tmpl report.css
var files embed.FS

func ordinal(index int) int { return index + 1 }

var markdownTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report.md.tmpl").
		Funcs(template.FuncMap{"text": markdownText, "code": inert.Code, "ordinal": ordinal}).ParseFS(files, "report.md.tmpl"))
})

var htmlTemplate = sync.OnceValue(func() *htmltemplate.Template {
	return htmltemplate.Must(htmltemplate.New("report.html.tmpl").
		Funcs(template.FuncMap{"ordinal": ordinal, "spark": spark, "percent": percent}).ParseFS(files, "report.html.tmpl", "report.css"))
})

// markdownText keeps somebody's words on one line, and from being markup, a link or a mention.
func markdownText(text string) string {
	var out strings.Builder
	for i, r := range inert.Line(text, 0) {
		if strings.ContainsRune("\\`*_[]<>#|~@$&", r) || (i == 0 && strings.ContainsRune("-+=", r)) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return strings.ReplaceAll(out.String(), "://", `\://`)
}
