package main

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/debrief-dev/debrief/internal/config"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/jobs/nightly"
	"github.com/debrief-dev/debrief/jobs/preferences"
)

func init() { register(runCommand) }

type runFlags struct {
	redo, dryRun, quiet bool
}

func runCommand(a *app) *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:     "run [PATH…]",
		GroupID: groupLearn,
		Short:   "Read new sessions, reflect on them, and propose what to learn",
		Long: `Read new sessions, reflect on them, and propose what to learn.

A path is a file or a folder in any supported format. With none, debrief reads
the configured sources, or else this repository's Claude Code and Codex sessions.`,
		Example: `  debrief run
  debrief run --model claude-cli --dry-run
  debrief run slack-export.zip events.jsonl`,
		RunE: func(command *cobra.Command, paths []string) error {
			open := openOrStateGap
			if flags.dryRun {
				open = jobs.Peek
			}
			return a.within(open, func(ctx context.Context, w *jobs.Workspace, paths []string) error {
				if flags.dryRun {
					return w.Rehearse(ctx, func(w *jobs.Workspace) error { return a.run(ctx, w, paths, flags) })
				}
				return a.run(ctx, w, paths, flags)
			})(command, paths)
		},
	}
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "change nothing: estimate the model calls, and print what would be sent")
	command.Flags().BoolVar(&flags.redo, "redo", false, "reflect again on reflected and parked sessions")
	command.Flags().BoolVar(&flags.quiet, "quiet", false, "print nothing unless something is wrong")
	return command
}

// openOrStateGap opens the workspace. If it cannot, the preferences file says that it is stale.
func openOrStateGap(ctx context.Context, settings *config.Config, clock func() time.Time) (*jobs.Workspace, error) {
	w, err := jobs.Open(ctx, settings, clock)
	if err != nil {
		return nil, errors.Join(err, preferences.StateGap(settings, clock()))
	}
	return w, nil
}

func (a *app) run(ctx context.Context, w *jobs.Workspace, paths []string, flags runFlags) error {
	if _, err := w.Model(w.Config.Model); err != nil {
		return exitError{exitUsage, err}
	}
	finish := func() {}
	if !flags.quiet {
		finish = showProgress(w)
	}
	result, err := nightly.Run(ctx, w, nightly.Options{Paths: paths, Redo: flags.redo})
	finish()
	if err != nil {
		return err
	}
	switch {
	case a.json:
		err = printJSON(result)
	case !flags.quiet:
		err = a.summarise(ctx, w, result)
	}
	if err != nil {
		return err
	}
	return unfinished(result.Problems)
}
