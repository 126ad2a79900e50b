package config

import (
	"errors"
	"fmt"
	"net"
	"time"
)

// Server is the [server] section.
type Server struct {
	Listen    string   `toml:"listen" trust:"required" jsonschema_description:"The host and port of the HTTP API."`
	Hosts     []string `toml:"hosts" trust:"required" jsonschema_description:"The names that it answers to, besides localhost and IP addresses. Empty allows any name unless it listens on loopback."`
	MaxBodyMB int      `toml:"max_body_mb" env:"MAX_BODY_MB" trust:"to raise" jsonschema_description:"The largest request, in MiB."`
	Rate      int      `toml:"rate" trust:"to raise" jsonschema_description:"The most requests a second for each token."`
	Drain     Duration `toml:"drain" jsonschema_description:"How long requests and a running job get to finish after SIGTERM."`
}

func (s *Server) setDefaults() {
	*s = Server{Listen: "127.0.0.1:8377", MaxBodyMB: 64, Rate: 20000, Drain: Duration(25 * time.Second)}
}

func (s *Server) check() error {
	if _, _, err := net.SplitHostPort(s.Listen); err != nil {
		return fmt.Errorf("server.listen is %q; give a host and a port, such as 127.0.0.1:8377", s.Listen)
	}
	if s.MaxBodyMB < 1 || s.MaxBodyMB > 1024 {
		return errors.New("server.max_body_mb must be from 1 to 1024")
	}
	if s.Rate < 1 {
		return errors.New("server.rate must be 1 or more")
	}
	return nil
}
