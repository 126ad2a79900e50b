package store

import (
	"context"
	"database/sql/driver"
	"time"

	"github.com/gofrs/flock"
)

// Exclusively runs do while no other process or goroutine holds the workspace's
// lock of that name, waiting for it if need be. A process that dies lets go of
// its locks. Take a lock before a transaction, never inside one.
func (s *Store) Exclusively(ctx context.Context, name string, do func() error) error {
	if s.tx != nil {
		return do() // A rehearsal: its transaction already keeps other writers out.
	}
	if !s.postgres {
		file := flock.New(s.path + "." + name + ".lock")
		if _, err := file.TryLockContext(ctx, 10*time.Millisecond); err != nil {
			return err
		}
		defer file.Close()
		return do()
	}
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return err
	}
	// Discarding the connection releases the lock even when ctx has ended.
	defer conn.Raw(func(any) error { return driver.ErrBadConn }) //nolint:errcheck // The error is the request.
	if _, err := conn.ExecContext(ctx, `SELECT pg_advisory_lock(2, hashtext($1))`, s.ws+"\n"+name); err != nil {
		return err
	}
	return do()
}
