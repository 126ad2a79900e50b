package main

import "github.com/debrief-dev/debrief/jobs/reflections"

// showReflections says what waits, what is parked, and what a dry run would cost.
func showReflections(*screen, reflections.Result) {}
