package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	quickjson "github.com/goccy/go-json"
	"github.com/jmoiron/sqlx"

	"github.com/debrief-dev/debrief/internal/domain"
)

// exec runs a statement and returns how many rows it changed.
func (s *Store) exec(ctx context.Context, query string, args ...any) (int, error) {
	var result sql.Result
	err := s.statement(ctx, query, func(stmt *sqlx.Stmt) (err error) {
		result, err = stmt.ExecContext(ctx, s.bind(args)...)
		return err
	}, func(query string) (err error) {
		result, err = s.pool.ExecContext(ctx, query, s.bind(args)...)
		return err
	})
	if err != nil {
		return 0, err
	}
	changed, err := result.RowsAffected()
	return int(changed), err
}

// do is exec for callers that do not need the count.
func (s *Store) do(ctx context.Context, query string, args ...any) error {
	_, err := s.exec(ctx, query, args...)
	return err
}

// all returns every row of a query. The result is never nil, so it is [] in JSON.
func all[T any](ctx context.Context, s *Store, query string, args ...any) ([]T, error) {
	rows := []T{}
	err := s.statement(ctx, query, func(stmt *sqlx.Stmt) error {
		return stmt.SelectContext(ctx, &rows, s.bind(args)...)
	}, func(query string) error {
		return s.pool.SelectContext(ctx, &rows, query, s.bind(args)...)
	})
	return rows, err
}

// one returns the first row of a query, or domain.ErrNotFound.
func one[T any](ctx context.Context, s *Store, query string, args ...any) (row T, err error) {
	rows, err := all[T](ctx, s, query, args...)
	if err != nil {
		return row, err
	}
	if len(rows) == 0 {
		return row, domain.ErrNotFound
	}
	return rows[0], nil
}

// orZero is one, with the zero value for a missing row.
func orZero[T any](ctx context.Context, s *Store, query string, args ...any) (T, error) {
	row, err := one[T](ctx, s, query, args...)
	if errors.Is(err, domain.ErrNotFound) {
		return row, nil
	}
	return row, err
}

// statement prepares a query once in each transaction, where the same few run many times.
func (s *Store) statement(ctx context.Context, query string, inTx func(*sqlx.Stmt) error, alone func(string) error) error {
	if s.tx == nil {
		return alone(s.dialect(query))
	}
	stmt, ok := s.tx.prepared[query]
	if !ok {
		var err error
		if stmt, err = s.prepare(ctx, s.dialect(query)); err != nil {
			return err
		}
		s.tx.prepared[query] = stmt
	}
	return inTx(stmt)
}

var listCall = regexp.MustCompile(`list\((\$\d+)\)`)

func (s *Store) dialect(query string) string {
	if known, ok := s.rewritten.Load(query); ok {
		return known.(string)
	}
	list := `(SELECT value FROM json_each($1))`
	if s.postgres {
		list = `(SELECT json_array_elements_text($1::text::json))`
	}
	rewritten := listCall.ReplaceAllString(query, list)
	s.rewritten.Store(query, rewritten)
	return rewritten
}

func (s *Store) bind(args []any) []any {
	bound := make([]any, 1, len(args)+1)
	bound[0] = s.ws
	for _, arg := range args {
		switch value := arg.(type) {
		case string:
			arg = domain.Storable(value)
		case []string:
			arg = "[]"
			if len(value) > 0 {
				arg = toJSON(value)
			}
		case domain.Time:
			arg = int64(value)
		}
		bound = append(bound, arg)
	}
	return bound
}

// toJSON encodes a column. It is given only our own plain structs, which always encode.
func toJSON[T any](value T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// fromJSON decodes a column, in which the empty string is the zero value.
func fromJSON[T any](column string, into *T) error {
	if column == "" {
		return nil
	}
	return quickjson.Unmarshal([]byte(column), into)
}
