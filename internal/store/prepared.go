package store

import (
	"context"
	"database/sql"
	"sync/atomic"

	"github.com/jmoiron/sqlx"
)

// statement is a query that is ready for its arguments.
type statement interface {
	ExecContext(ctx context.Context, args ...any) (sql.Result, error)
	SelectContext(ctx context.Context, into any, args ...any) error
}

// keepAfter is how many transactions make a statement worth keeping. Keeping one
// from inside opens a second connection, which a short command should not pay for.
const keepAfter = 8

// known is what a database remembers of one query.
type known struct {
	text string
	uses atomic.Int32
	kept atomic.Pointer[sqlx.Stmt]
}

// prepare compiles a query. SQLite takes longer over that than over running most,
// so statements are kept. PostgreSQL's driver keeps them by itself.
func (s *Store) prepare(ctx context.Context, query string) (statement, error) {
	if s.tx != nil && s.tx.prepared[query] != nil {
		return s.tx.prepared[query], nil
	}
	entry, ok := s.queries.Load(query)
	if !ok {
		entry, _ = s.queries.LoadOrStore(query, &known{text: s.dialect(query)})
	}
	q := entry.(*known)
	if !s.postgres && q.kept.Load() == nil && (s.tx == nil || q.uses.Add(1) > keepAfter) {
		stmt, err := s.pool.PreparexContext(ctx, q.text)
		if err != nil {
			return nil, err
		}
		q.kept.CompareAndSwap(nil, stmt)
	}
	stmt, err := q.kept.Load(), error(nil)
	switch {
	case s.tx == nil && stmt == nil:
		return unprepared{s.pool, q.text}, nil
	case s.tx == nil:
		return stmt, nil
	case stmt == nil:
		stmt, err = s.tx.PreparexContext(ctx, q.text)
	default:
		stmt = s.tx.StmtxContext(ctx, stmt)
	}
	s.tx.prepared[query] = stmt
	return stmt, err
}

type unprepared struct {
	pool *sqlx.DB
	text string
}

func (u unprepared) ExecContext(ctx context.Context, args ...any) (sql.Result, error) {
	return u.pool.ExecContext(ctx, u.text, args...)
}

func (u unprepared) SelectContext(ctx context.Context, into any, args ...any) error {
	return u.pool.SelectContext(ctx, into, u.text, args...)
}
