package domain

// Spend is a number of model calls and what they cost. It also serves as a cap on both.
type Spend struct {
	Calls int     `db:"calls" json:"calls"`
	USD   float64 `db:"usd" json:"cost_usd"`
}

// DaySpend is what one UTC day's calls cost.
type DaySpend struct {
	Day string `db:"day" json:"day"`
	Spend
}

// Charge is the record of one model call. Until the call ends, USD is the most that it may cost.
type Charge struct {
	ID      string
	At      Time
	Model   string
	Purpose string
	Session string
	USD     float64
}
