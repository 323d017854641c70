package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
)

// watched is one spec of render --watch.
type watched struct {
	path, target string
	text, config []byte
	inputs       *prism.Inputs // nil until it has been drawn without an error
	picture      [sha256.Size]byte
	said         string
}

func (f *renderFlags) checkWatch(specs []string) error {
	if f.watch && (isStdout(f.output) || slices.Contains(specs, "-")) {
		return errors.New("--watch needs specs in files, and -o with a file or folder")
	}
	return nil
}

// watch draws each spec whenever it, the config or any of its data has changed, until ctx ends.
// An error is reported once, and leaves the last good picture in place.
func (s *session) watch(ctx context.Context, f *renderFlags, specs, targets []string) {
	s.progress.End()
	all := make([]watched, len(specs))
	for i := range all {
		all[i] = watched{path: specs[i], target: targets[i]}
	}
	for {
		for i := range all {
			w := &all[i]
			warnings, err := s.refresh(ctx, f, w)
			if ctx.Err() != nil {
				return
			}
			if said := fmt.Sprint(warnings, err); said != w.said && !errors.Is(err, errUnchanged) {
				w.said = said
				s.report(warnings, err)
			}
		}
		select {
		case <-time.After(f.poll):
		case <-ctx.Done():
			return
		}
	}
}

var errUnchanged = errors.New("nothing has changed")

func (s *session) refresh(ctx context.Context, f *renderFlags, w *watched) (warnings diag.List, err error) {
	name, text, err := s.read(w.path)
	var config []byte
	if err == nil && f.config != "" {
		config, err = os.ReadFile(f.config)
	}
	if err == nil && w.inputs != nil && bytes.Equal(text, w.text) && bytes.Equal(config, w.config) && !w.inputs.Changed(ctx) {
		return nil, errUnchanged
	}
	if w.text, w.config, w.inputs = text, config, nil; err != nil {
		return nil, err
	}
	s.begin("render")
	defer s.progress.End()
	chart, err := s.engine.CompileNamed(name, text)
	if err != nil {
		return nil, err
	}
	inputs, once := new(prism.Inputs), *s
	if once.options = append(slices.Clip(s.options), prism.RecordInputs(inputs)); f.config != "" {
		once.options = append(once.options, prism.Config(f.config, config))
	}
	if f.split {
		warnings, err = once.renderPanels(ctx, chart, w.target)
	} else {
		warnings, err = once.redraw(ctx, chart, w)
	}
	if err == nil {
		w.inputs = inputs
	}
	return warnings, err
}

// redraw leaves the file alone if the picture is the same, so that whatever shows it does not reload.
func (s *session) redraw(ctx context.Context, chart *prism.Chart, w *watched) (diag.List, error) {
	var picture bytes.Buffer
	warnings, err := chart.Render(ctx, &picture, s.options...)
	sum := sha256.Sum256(picture.Bytes())
	if err != nil || sum == w.picture {
		return warnings, err
	}
	if err = s.writeFile(w.target, picture.Bytes()); err == nil {
		w.picture = sum
		s.note("wrote %s", w.target)
	}
	return warnings, err
}
