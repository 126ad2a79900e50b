package config

// Server is the [server] section.
type Server struct{}

func (*Server) setDefaults() {}

func (*Server) check() error { return nil }
