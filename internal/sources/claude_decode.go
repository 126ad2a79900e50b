package sources

import (
	"bytes"

	fastjson "github.com/goccy/go-json"
)

// decode reads a row. Decoding is most of the time that a run takes, so the common rows take a quicker way.
func (r *claudeReader) decode(data []byte) (claudeRow, error) {
	if row, ok := r.decodeQuickly(data); ok {
		return row, nil
	}
	var row claudeRow
	err := decode(data, &row)
	if err != nil {
		// A bookkeeping row may use our fields' names for other things.
		var kind struct {
			Type string `json:"type"`
		}
		if decode(data, &kind) == nil && kind.Type != "user" && kind.Type != "assistant" {
			return claudeRow{}, nil
		}
	}
	return row, err
}

// decodeQuickly passes over what is never kept and is most of a transcript:
// progress rows, and toolUseResult, the second copy of a result that ends its
// row. It declines a row that is broken, or whose content is not a list.
func (r *claudeReader) decodeQuickly(data []byte) (row claudeRow, ok bool) {
	const longest = 1 << 20 // The quick decoder copies what it is given.
	if !bytes.HasPrefix(data, []byte("{")) || !bytes.HasSuffix(data, []byte("}")) {
		return row, false
	}
	head, _, _ := bytes.Cut(data[1:], []byte("{"))
	if r.session.Project != "" && bytes.Contains(head, []byte(`"type":"progress"`)) {
		return row, true
	}
	// The search is quickest for a rare first letter.
	at := bytes.Index(data, []byte(`UseResult":`))
	trim := at > 0 && at < longest && bytes.HasSuffix(data[:at], []byte(`,"tool`))
	if trim {
		r.trimmed = append(append(r.trimmed[:0], data[:at-len(`,"tool`)]...), '}')
		data = r.trimmed
	}
	if len(data) > longest || fastjson.Unmarshal(data, &row) != nil {
		return row, false
	}
	return row, !trim || (row.Type != "" && row.UUID != "" && row.Timestamp != 0 && row.Message.Content != nil)
}
