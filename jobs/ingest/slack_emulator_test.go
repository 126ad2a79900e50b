//go:build emulator

package ingest_test

import (
	"testing"
	"time"

	"github.com/slack-go/slack"

	"github.com/debrief-dev/debrief/internal/config"
	"github.com/debrief-dev/debrief/internal/emulator"
	"github.com/debrief-dev/debrief/jobs/jobstest"
)

func TestPollingTheEmulator(t *testing.T) {
	e := emulator.Start(t)
	person, personID := e.Slack(t, "owner")
	bot, botID := e.Slack(t, "bot")
	channel, thread, err := person.PostMessage("general", slack.MsgOptionText("deploy", false))
	same(t, err, nil)
	_, reply, err := bot.PostMessage(channel, slack.MsgOptionText("Done.", false), slack.MsgOptionTS(thread))
	same(t, err, nil)
	same(t, person.AddReaction("white_check_mark", slack.NewRefToMessage(channel, reply)), nil)

	t.Setenv("DEBRIEF_SLACK_URL", e.SlackURL)
	t.Setenv("SLACK_BOT_TOKEN", emulator.BotToken)
	// The emulator's bot is an ordinary member, as an agent with a user token is.
	w := jobstest.New(t, func(c *config.Config) {
		c.Sources.SlackChannels, c.Sources.SlackAgents = []string{channel}, []string{botID}
	})
	w.Clock = time.Now
	turn := "\n  " + personID + `: "deploy" → "Done."`
	read(t, w)
	same(t, outline(t, w), "\nslack"+turn+" success:"+personID)

	same(t, person.RemoveReaction("white_check_mark", slack.NewRefToMessage(channel, reply)), nil)
	_, _, err = person.PostMessage(channel, slack.MsgOptionText("/done", false), slack.MsgOptionTS(thread))
	same(t, err, nil)
	read(t, w)
	same(t, outline(t, w), "\nslack ended"+turn)
}
