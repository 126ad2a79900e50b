package fakes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// Who the fake Slack knows. The direct channel with a member is "D" and their id.
const (
	SlackToken = "slack-test-token"
	SlackBot   = "UBOT"
	SlackOwner = "UOWNER"
)

// Message is a Slack message.
type Message struct {
	Channel   string          `json:"-"`
	TS        string          `json:"ts"`
	ThreadTS  string          `json:"thread_ts,omitempty"`
	User      string          `json:"user"`
	Text      string          `json:"text"`
	Blocks    json.RawMessage `json:"blocks,omitempty"`
	Reactions []Reaction      `json:"reactions,omitempty"`
}

// Reaction is an emoji's name and the people who gave it.
type Reaction struct {
	Name  string   `json:"name"`
	Users []string `json:"users"`
}

// Slack is a workspace's Web API. Errors come as HTTP 200 with ok false.
type Slack struct {
	*Server
	messages []*Message
	posted   int
}

// slackMethod returns an answer, or the name of an error.
type slackMethod func(r *http.Request) (object, string)

// NewSlack starts a fake Slack.
func NewSlack(t testing.TB) *Slack {
	t.Helper()
	s := &Slack{}
	methods := map[string]slackMethod{
		"auth.test": func(*http.Request) (object, string) { return object{"user_id": SlackBot}, "" },
		"conversations.open": func(r *http.Request) (object, string) {
			return object{"channel": object{"id": "D" + r.FormValue("users")}}, ""
		},
		"conversations.history": s.history, "chat.postMessage": s.post,
		"chat.update": s.on(update), "chat.delete": s.on(s.remove), "reactions.get": s.on(reactions),
	}
	s.Server = Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result, failure := object{}, "unknown_method"
		if r.FormValue("token") != SlackToken && r.Header.Get("Authorization") != "Bearer "+SlackToken {
			failure = "invalid_auth"
		} else if method, ok := methods[strings.TrimPrefix(r.URL.Path, "/api/")]; ok {
			result, failure = method(r)
		}
		if failure != "" {
			result = object{"error": failure}
		}
		result["ok"] = failure == ""
		answer(w, http.StatusOK, result)
	}))
	s.URL += "/api/"
	return s
}

// Env returns the variables that point debrief at the fake, with SlackOwner getting the cards.
func (s *Slack) Env() []string {
	return []string{"SLACK_API_URL=" + s.URL, "SLACK_BOT_TOKEN=" + SlackToken, "DEBRIEF_SLACK_OWNER=" + SlackOwner}
}

// Messages returns every channel's messages, oldest first.
func (s *Slack) Messages() (all []Message) {
	defer s.lock()()
	for _, message := range s.messages {
		all = append(all, *message)
	}
	return all
}

// Say is a person posting a message. It returns the message's ts.
func (s *Slack) Say(message Message) string {
	defer s.lock()()
	return s.add(message)
}

func (s *Slack) add(message Message) string {
	s.posted++
	message.TS = cmp.Or(message.TS, fmt.Sprintf("%d.%06d", time.Now().Unix(), s.posted))
	s.messages = append(s.messages, &message)
	return message.TS
}

// React replaces the reactions on a message.
func (s *Slack) React(ts string, reactions ...Reaction) {
	defer s.lock()()
	s.messages[slices.IndexFunc(s.messages, func(m *Message) bool { return m.TS == ts })].Reactions = reactions
}

func (s *Slack) history(r *http.Request) (object, string) {
	var list []*Message
	for _, message := range slices.Backward(s.messages) {
		if message.Channel == r.FormValue("channel") && message.TS > r.FormValue("oldest") {
			list = append(list, message)
		}
	}
	number, _ := strconv.Atoi(cmp.Or(r.FormValue("cursor"), "1"))
	items, more := page(list, number)
	result := object{"messages": items, "has_more": more}
	if more {
		result["response_metadata"] = object{"next_cursor": strconv.Itoa(number + 1)}
	}
	return result, ""
}

func (s *Slack) post(r *http.Request) (object, string) {
	message := Message{Channel: r.FormValue("channel"), ThreadTS: r.FormValue("thread_ts"), User: SlackBot}
	if _, failure := update(r, &message); failure != "" {
		return nil, failure
	}
	return object{"channel": message.Channel, "ts": s.add(message)}, ""
}

func (s *Slack) on(method func(*http.Request, *Message) (object, string)) slackMethod {
	return func(r *http.Request) (object, string) {
		for _, message := range s.messages {
			if message.Channel == r.FormValue("channel") && message.TS == cmp.Or(r.FormValue("ts"), r.FormValue("timestamp")) {
				return method(r, message)
			}
		}
		return nil, "message_not_found"
	}
}

func update(r *http.Request, message *Message) (object, string) {
	var blocks []struct{ Text *struct{ Text string } }
	if json.Unmarshal([]byte(cmp.Or(r.FormValue("blocks"), "[]")), &blocks) != nil || len(blocks) > 50 {
		return nil, "invalid_blocks"
	}
	for _, block := range blocks {
		if block.Text != nil && (block.Text.Text == "" || utf8.RuneCountInString(block.Text.Text) > 3000) {
			return nil, "invalid_blocks"
		}
	}
	message.Text, message.Blocks = r.FormValue("text"), json.RawMessage(r.FormValue("blocks"))
	return object{"channel": message.Channel, "ts": message.TS}, ""
}

func (s *Slack) remove(_ *http.Request, message *Message) (object, string) {
	s.messages = slices.DeleteFunc(s.messages, func(other *Message) bool { return other == message })
	return object{}, ""
}

// reactions lists only each emoji's first reactor unless the whole list is asked for.
func reactions(r *http.Request, message *Message) (object, string) {
	shown := *message
	if r.FormValue("full") != "true" {
		shown.Reactions = nil
		for _, reaction := range message.Reactions {
			shown.Reactions = append(shown.Reactions, Reaction{reaction.Name, reaction.Users[:1]})
		}
	}
	return object{"type": "message", "message": shown}, ""
}
