package server

import "github.com/prism/prism"

// Engine returns the engine that draws the server's charts, for other work that must read no more than they can, such as alerts.
// It has the server's folder, hosts, limits and cache. Its renders pass through neither the hook nor the server's queue.
func (s *Server) Engine() *prism.Engine { return s.engine }
