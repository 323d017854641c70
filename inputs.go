package prism

import (
	"context"
	"slices"
	"sync"

	"github.com/prism/prism/source"
)

// Inputs are the files and tables that a render read, with their versions. The zero Inputs is ready for [RecordInputs].
type Inputs struct {
	mu   sync.Mutex
	read []input
}

type input struct {
	version string // empty if it could not be opened, or has none
	open    func(context.Context) (source.Source, error)
}

// RecordInputs notes in inputs each file and table that the render opens, or fails to.
func RecordInputs(inputs *Inputs) Option { return option(func(s *settings) { s.inputs = inputs }) }

func (in *Inputs) add(s source.Source, err error, open func(context.Context) (source.Source, error)) {
	read := input{open: open}
	if err == nil {
		read.version = s.Info().Version
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.read = append(in.read, read)
}

// Changed opens each input again, and reports whether a render now might differ. That includes
// an input with no version, such as a file written in the last seconds, and one that cannot be opened.
func (in *Inputs) Changed(ctx context.Context) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.ContainsFunc(in.read, func(read input) bool {
		if read.version == "" {
			return true
		}
		s, err := read.open(ctx)
		if err != nil {
			return true
		}
		defer s.Close() //nolint:errcheck // it was only read
		return s.Info().Version != read.version
	})
}
