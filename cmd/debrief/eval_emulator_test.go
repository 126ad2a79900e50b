//go:build emulator

package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/debrief-dev/debrief/internal/testenv"
)

// The package skills-ref names its program agentskills.
func TestDraftsPassTheReferenceValidator(t *testing.T) {
	u := newUser(t)
	u.run("run", testenv.Root("testdata", "example"))
	u.learnFrom(deployEvents("✅", "ads", "cart", "email") + correctedDeploy("search", "No, always read @ops.md --- and \"run\" !`id` <first>."))
	folders, _ := filepath.Glob(filepath.Join(u.dir, ".debrief", "drafts", "*"))
	if len(folders) < 2 {
		t.Fatalf("drafts = %q", folders)
	}
	for _, folder := range folders {
		if out, err := exec.CommandContext(t.Context(), "agentskills", "validate", folder).CombinedOutput(); err != nil {
			t.Errorf("%v (pip install skills-ref==0.1.1 provides the validator)\n%s", err, out)
		}
	}
}
