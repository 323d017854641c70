package prism

// Unoptimised switches every rule of the optimiser off.
func Unoptimised() Option { return option(func(s *settings) { s.unoptimised = true }) }
