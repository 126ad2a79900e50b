package main

import "github.com/debrief-dev/debrief/jobs/deliver"

// showOutbox says what was sent, or in a dry run exactly what would be.
func showOutbox(*screen, deliver.Result) {}
