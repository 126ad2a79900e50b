//go:build browser

package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/debrief-dev/debrief/internal/testenv"
)

var reportPicture = flag.String("picture", "", "save a picture of the example's report to this `file`")

// openReport loads the report that a user's run wrote into Chromium, and counts the requests that it makes.
func openReport(t *testing.T, u *user) (tab context.Context, requests *atomic.Int32) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	// Chromium's sandbox does not start as root, which is what CI runs as.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.WSURLReadTimeout(time.Minute))...)
	t.Cleanup(cancel)
	tab, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	requests = new(atomic.Int32)
	chromedp.ListenTarget(tab, func(event any) {
		if _, ok := event.(*network.EventRequestWillBeSent); ok {
			requests.Add(1)
		}
	})
	inBrowser(t, tab, chromedp.Navigate("file://"+filepath.Join(u.dir, ".debrief", "reports", "report.html")))
	return tab, requests
}

func inBrowser(t *testing.T, tab context.Context, actions ...chromedp.Action) { //nolint:revive // t comes first in a test's helper.
	t.Helper()
	if err := chromedp.Run(tab, actions...); err != nil {
		t.Fatal(err)
	}
}

func colourScheme(scheme string) chromedp.Action {
	return emulation.SetEmulatedMedia().WithFeatures([]*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}})
}

func TestTheReportInABrowser(t *testing.T) {
	const markup = `<script>document.title='ran'</script><img src=pic.png onerror=alert(1)></h3><b class=planted>`
	u := newUser(t)
	var events strings.Builder
	for n := range 2 {
		fmt.Fprintf(&events, `{"type":"turn","session":"<i class=planted>%d","id":"t1","at":"2026-03-2%[1]dT09:00:00Z","prompt":%[2]q,"reply":"Done.",`+
			`"steps":[{"tool":"Bash","input":"cc '<b class=planted>' a","ok":false,"output":"unknown option <b class=planted>"},{"tool":"Bash","input":"cc a '<i class=planted>'","ok":true}]}`+"\n"+
			`{"type":"reaction","session":"<i class=planted>%[1]d","turn":"t1","at":"2026-03-2%[1]dT09:01:00Z","user":"u1","emoji":"❌"}`+"\n",
			n, "Show "+markup+strings.Repeat("x", 120))
	}
	u.run("run", testenv.Root("testdata", "example", "events.jsonl"), u.write("markup.jsonl", events.String()))
	tab, requests := openReport(t, u)

	var text string
	var planted, bars int
	inBrowser(t, tab, chromedp.Evaluate(`document.body.innerText`, &text),
		chromedp.Evaluate(`document.querySelectorAll("script, img, .planted").length`, &planted),
		chromedp.Evaluate(`[...document.querySelectorAll(".chart rect")].filter(bar => bar.getBoundingClientRect().height > 1).length`, &bars))
	mustHold(t, text, markup, "unknown option <b class=planted>", "uv run scripts/seed.py", "too little data")
	if planted != 0 || bars < 10 || requests.Load() != 1 {
		t.Errorf("%d elements came from people's text, %d bars are drawn, and %d requests were made", planted, bars, requests.Load())
	}

	for scheme, sign := range map[string]int{"light": 1, "dark": -1} {
		var contrast int
		inBrowser(t, tab, colourScheme(scheme), chromedp.Evaluate(
			`(style => style.backgroundColor.match(/\d+/)[0] - style.color.match(/\d+/)[0])(getComputedStyle(document.body))`, &contrast))
		if sign*contrast < 180 {
			t.Errorf("in %s, the page is %d lighter than its text", scheme, contrast)
		}
	}

	const phone = 340
	var width int
	inBrowser(t, tab, chromedp.EmulateViewport(phone, 700, chromedp.EmulateMobile), chromedp.Evaluate(`document.documentElement.scrollWidth`, &width))
	if width > phone {
		t.Errorf("the page is %d pixels wide on a phone of %d", width, phone)
	}
}

func TestTheExamplesReportInABrowser(t *testing.T) {
	u := newUser(t)
	u.run("run", testenv.Root("testdata", "example", "events.jsonl"), "--now", "2026-03-24T03:00:00Z")
	tab, _ := openReport(t, u)
	var picture []byte
	var fixAt float64
	const height = 800
	inBrowser(t, tab, chromedp.EmulateViewport(1120, height), colourScheme("light"), chromedp.CaptureScreenshot(&picture),
		chromedp.Evaluate(`document.querySelector(".worked").getBoundingClientRect().bottom`, &fixAt))
	if fixAt > height {
		t.Errorf("the command that worked is %.0f pixels down, off the first screen", fixAt)
	}
	if *reportPicture != "" {
		if err := os.WriteFile(*reportPicture, picture, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
