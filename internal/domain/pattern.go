package domain

// Pattern is turns that ask for the same kind of job.
type Pattern struct {
	ID    string `db:"id" json:"id"`
	Title string `db:"title" json:"title"`
	// Turns are oldest first. A turn is in one pattern at most.
	Turns    []string `db:"-" json:"turns"`
	Sessions int      `db:"sessions" json:"sessions"`
	// Verified counts the turns that are evidence of success.
	Verified  int  `db:"verified" json:"verified"`
	CreatedAt Time `db:"created_at" json:"created_at"`
}
