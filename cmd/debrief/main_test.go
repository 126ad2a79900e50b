package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/debrief-dev/debrief/internal/store/storetest"
	"github.com/debrief-dev/debrief/internal/testenv"
)

// TestMain puts the real program on PATH as debrief.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"debrief": main}) }

// TestScripts runs the scenarios in testdata/scripts. Each starts in an empty
// folder with an empty home; $EXAMPLE is the example history.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 testenv.Root("testdata", "scripts"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("HOME", home)
			env.Setenv("EXAMPLE", testenv.Root("testdata", "example"))
			env.Setenv("DEBRIEF_DB", storetest.URL(t))
			env.Setenv("TZ", "UTC")
			env.Setenv("DEBRIEF_NOW", testNow)
			env.Setenv("GORACE", noExitDelay)
			return os.Mkdir(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": scriptExits, "capture": scriptCapture},
	})
}
