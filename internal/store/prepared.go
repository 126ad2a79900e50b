package store

import (
	"context"
	"sync/atomic"

	"github.com/jmoiron/sqlx"
)

// keepAfter is how many transactions use a statement before it is kept. Keeping
// one opens a second connection, which a short command should not pay for.
const keepAfter = 8

type keptStatement struct {
	uses atomic.Int32
	stmt atomic.Pointer[sqlx.Stmt]
}

// prepare compiles a query for the current transaction. SQLite takes as long
// over that as over a small batch, so a much-used statement outlives its
// transaction. PostgreSQL's driver does the same by itself.
func (s *Store) prepare(ctx context.Context, query string) (*sqlx.Stmt, error) {
	entry, _ := s.kept.LoadOrStore(query, new(keptStatement))
	kept := entry.(*keptStatement)
	if kept.stmt.Load() == nil {
		if s.postgres || kept.uses.Add(1) <= keepAfter {
			return s.tx.PreparexContext(ctx, query)
		}
		stmt, err := s.pool.PreparexContext(ctx, query)
		if err != nil {
			return nil, err
		}
		kept.stmt.Store(stmt)
	}
	return s.tx.StmtxContext(ctx, kept.stmt.Load()), nil
}
