package main

import (
	"github.com/spf13/cobra"

	"github.com/debrief-dev/debrief/internal/config"
	"github.com/debrief-dev/debrief/schemas"
)

func init() { register(schemaCommand) }

func schemaCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:       "schema event|reflection|config",
		GroupID:   groupConnect,
		Short:     "Print a JSON schema",
		Example:   "  debrief schema event",
		ValidArgs: []string{"event", "reflection", "config"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			switch args[0] {
			case "event":
				return printJSON(schemas.EventSchema().JSON())
			case "reflection":
				return printJSON(schemas.For[schemas.Reflection]().JSON())
			}
			schema, err := config.Schema()
			if err != nil {
				return err
			}
			return printJSON(schema)
		},
	}
}
