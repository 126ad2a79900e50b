// Package embeddings asks a /v1/embeddings server for vectors. It is not a public API.
package embeddings

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/debrief-dev/debrief/internal/inert"
)

// Client talks to one server about one model.
type Client struct {
	endpoint, model, key string
	http                 *retryablehttp.Client
}

// New takes the server's address, with or without /v1 or /v1/embeddings.
func New(address, model string) *Client {
	base := strings.TrimSuffix(strings.TrimSuffix(address, "/"), "/embeddings")
	if !strings.Contains(base, "/v1") {
		base += "/v1"
	}
	c := &Client{endpoint: base + "/embeddings", model: model, http: retryablehttp.NewClient()}
	// The key belongs to one server, and is not shown to another.
	if base == "https://api.openai.com/v1" || base == strings.TrimSuffix(os.Getenv("OPENAI_BASE_URL"), "/") {
		c.key = os.Getenv("OPENAI_API_KEY")
	}
	c.http.Logger, c.http.RetryMax, c.http.RetryWaitMin = nil, 3, 100*time.Millisecond
	c.http.ErrorHandler, c.http.HTTPClient.Timeout = retryablehttp.PassthroughErrorHandler, 2*time.Minute
	return c
}

type question struct {
	Model string   `json:"model"`
	Input []string `json:"input"`
}

type answer struct {
	Data []struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	} `json:"data"`
}

// Embed returns a vector for each text, all of one length.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	data, err := c.post(ctx, question{c.model, texts})
	if err != nil {
		return nil, err
	}
	var got answer
	if err := json.Unmarshal(data, &got); err != nil {
		return nil, fmt.Errorf("its answer is not a list of embeddings: %w", err)
	}
	vectors := make([][]float32, len(texts))
	for _, item := range got.Data {
		if item.Index >= 0 && item.Index < len(vectors) {
			vectors[item.Index] = item.Embedding
		}
	}
	for i, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) {
			return nil, fmt.Errorf("its answer has no usable vector for text %d of %d", i+1, len(texts))
		}
	}
	return vectors, nil
}

func (c *Client) post(ctx context.Context, q question) ([]byte, error) {
	const largestAnswer = 64 << 20
	body, err := json.Marshal(q)
	if err != nil {
		return nil, err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("it answered %s: %s", response.Status, inert.Line(string(data), 200))
	}
	return data, err
}
