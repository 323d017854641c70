package prism

import "github.com/prism/prism/plan"

// Unoptimised switches every rule of the optimiser off.
func Unoptimised() Option { return option(func(s *settings) { s.without = plan.AllRules }) }
