package sources

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/time/rate"
)

// ErrRateLimited means that Slack allows no more calls in the time that a poll has.
var ErrRateLimited = errors.New("the rate limit of Slack is reached; the next run goes on from here")

// SlackAPI calls the Web API's reading methods, within their rate limits.
type SlackAPI struct {
	endpoint, token string
	perMinute       int
	client          *retryablehttp.Client
	// limiters holds a limiter for each method, as Slack does.
	limiters map[string]*rate.Limiter
	// users caches the people and bots that a poll has met.
	users map[string]slackUser
}

// NewSlackAPI returns a client that makes at most perMinute calls a minute to each method.
func NewSlackAPI(endpoint, token string, perMinute int) *SlackAPI {
	client := retryablehttp.NewClient()
	client.Logger, client.RetryMax, client.RetryWaitMin = nil, 3, 250*time.Millisecond
	client.HTTPClient.Timeout = 30 * time.Second
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		const longestWait = 90
		if response != nil {
			if seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")); seconds > longestWait {
				return false, nil
			}
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	return &SlackAPI{endpoint: endpoint, token: token, perMinute: perMinute, client: client,
		limiters: map[string]*rate.Limiter{}, users: map[string]slackUser{}}
}

// slackAnswer has the fields of every method that we call.
type slackAnswer struct {
	OK       bool           `json:"ok"`
	Error    string         `json:"error"`
	Needed   string         `json:"needed"`
	Messages []slackMessage `json:"messages"`
	Message  slackMessage   `json:"message"`
	User     slackUser      `json:"user"`
	Metadata struct {
		NextCursor string `json:"next_cursor"`
	} `json:"response_metadata"`
}

// slackError is an answer with ok false.
type slackError struct{ method, code, needed string }

func (e slackError) Error() string {
	remedy := "see Slack's manual for that method"
	switch e.code {
	case "missing_scope":
		remedy = "give the app the scope " + e.needed + " and install it again"
	case "not_in_channel", "channel_not_found":
		remedy = "check the id in sources.slack_channels, and invite the bot to the channel"
	case "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive":
		remedy = "check SLACK_BOT_TOKEN"
	}
	return fmt.Sprintf("%s answered %.60s; %s", e.method, e.code, remedy)
}

func refusedWith(err error, code string) bool {
	refusal, ok := errors.AsType[slackError](err)
	return ok && refusal.code == code
}

// call decodes a method's answer into slackAnswer, and returns it whole for any other field.
func (api *SlackAPI) call(ctx context.Context, method string, form url.Values) (answer slackAnswer, body []byte, err error) {
	if api.limiters[method] == nil {
		// A fifth of the allowance may come at once, and the rest evenly.
		burst := max(1, api.perMinute/5)
		api.limiters[method] = rate.NewLimiter(rate.Limit(max(1, api.perMinute-burst))/60, burst)
	}
	if api.limiters[method].Wait(ctx) != nil {
		return answer, nil, ErrRateLimited
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, api.endpoint+method, strings.NewReader(form.Encode()))
	if err != nil {
		return answer, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+api.token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := api.client.Do(request)
	if err != nil {
		return answer, nil, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusTooManyRequests {
		return answer, nil, ErrRateLimited
	}
	if body, err = io.ReadAll(io.LimitReader(response.Body, MaxRecord)); err != nil {
		return answer, nil, err
	}
	if response.StatusCode != http.StatusOK || decode(body, &answer) != nil {
		return answer, nil, fmt.Errorf("%s gave no answer that we can read (HTTP %d); the next run tries again", method, response.StatusCode)
	}
	if !answer.OK {
		return answer, nil, slackError{method, answer.Error, answer.Needed}
	}
	return answer, body, nil
}

// messages returns every page of a method that lists messages.
func (api *SlackAPI) messages(ctx context.Context, method string, form url.Values) ([]slackMessage, error) {
	var all []slackMessage
	form.Set("limit", "200")
	for {
		answer, _, err := api.call(ctx, method, form)
		for _, message := range answer.Messages {
			if message.ThreadTS == "" && (message.ReplyCount > 0 || message.TS == form.Get("ts")) {
				message.ThreadTS = message.TS // A parent need not name its own thread.
			}
			all = append(all, message)
		}
		if err != nil || answer.Metadata.NextCursor == "" {
			return all, err
		}
		form.Set("cursor", answer.Metadata.NextCursor)
	}
}

func (api *SlackAPI) isPrivate(ctx context.Context, channel string) (bool, error) {
	var info struct {
		Channel struct {
			IsPrivate bool `json:"is_private"`
			IsIM      bool `json:"is_im"`
			IsMPIM    bool `json:"is_mpim"`
		} `json:"channel"`
	}
	_, body, err := api.call(ctx, "conversations.info", url.Values{"channel": {channel}})
	if err == nil {
		err = decode(body, &info)
	}
	return info.Channel.IsPrivate || info.Channel.IsIM || info.Channel.IsMPIM || isDirect(channel), err
}

// meet looks up whether a user is a bot, once in a poll.
func (api *SlackAPI) meet(ctx context.Context, user string) error {
	if _, met := api.users[user]; met || user == "" {
		return nil
	}
	answer, _, err := api.call(ctx, "users.info", url.Values{"user": {user}})
	if err != nil && !refusedWith(err, "user_not_found") {
		return err
	}
	api.users[user] = answer.User
	return nil
}
