package domain

// Cursor records the last reading of an input.
type Cursor struct {
	Path string `db:"path"`
	// Stamp changes when the input does.
	Stamp string `db:"stamp"`
	// Source is empty if the input held nothing that we read.
	Source string `db:"source"`
	Position
}

// Position says how much of a file has been read: the whole lines so far, and their checksum.
type Position struct {
	Offset int64  `db:"position"`
	Sum    uint32 `db:"checksum"`
}
