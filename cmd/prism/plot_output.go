package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/plot"
	"github.com/prism/prism/internal/redact"
	"github.com/prism/prism/internal/terminal"
)

// graphicsVariable names the terminal's protocol for pictures, where asking would not find it.
const graphicsVariable = "PRISM_GRAPHICS"

// destination is where a plot's picture goes.
type destination struct {
	path   string // or "" for standard output
	format prism.Format
	// stem names the file that is made when the picture cannot be shown. It is empty unless a person is watching.
	stem string
}

func (f *plotFlags) destination(location string) (destination, error) {
	name := plot.Stem(location)
	targets, format, err := f.targets([]string{name + ".vl"})
	if err != nil {
		return destination{}, err
	}
	out := destination{path: targets[0], format: format}
	switch {
	case f.save != "" && sameFile(f.save, out.path):
		return out, errors.New("--save and -o need different places")
	case location != "-" && (sameFile(f.save, location) || sameFile(out.path, location)):
		return out, fmt.Errorf("%s is the source, and cannot be written", redact.URL(location))
	case f.output == "" && terminal.Is(os.Stdout) && (f.format == "" || format != prism.SVG):
		if out.stem = name; f.format == "" {
			out.format = prism.PNG
		}
		protocols := []string{string(terminal.Kitty), string(terminal.ITerm2), string(terminal.Sixel), string(terminal.None)}
		if given := os.Getenv(graphicsVariable); given != "" && !slices.Contains(protocols, given) {
			return out, fmt.Errorf("%s needs %s, not %q", graphicsVariable, either(protocols), given)
		}
	}
	return out, nil
}

// deliver draws a plot into its file or pipe, or for the person at a terminal.
func (s *session) deliver(ctx context.Context, chart *prism.Chart, f *renderFlags, out destination) (warnings diag.List, err error) {
	options := append(s.options, f.outputOptions(out.format)...) //nolint:gocritic // a plot is drawn once
	draw := func(w io.Writer) (err error) {
		warnings, err = chart.Render(ctx, w, options...)
		return err
	}
	if out.stem == "" {
		err = s.writeTo(out.path, draw)
		return warnings, err
	}
	screen := terminal.Screen{Protocol: terminal.None}
	if out.format == prism.PNG {
		screen = terminal.Detect(ctx, os.Stdout, terminal.Protocol(os.Getenv(graphicsVariable)), os.Getenv)
	}
	if screen.Protocol != terminal.None {
		options = append(options, prism.Scale(f.scale*screen.Scale()))
	}
	var picture bytes.Buffer
	if err := draw(&picture); err != nil {
		return warnings, err
	}
	if screen.Protocol != terminal.None {
		s.progress.End()
		return warnings, screen.Show(os.Stdout, picture.Bytes())
	}
	path, err := writeNew(out.stem, "."+string(out.format), picture.Bytes())
	if err != nil { // the working folder may be one that can only be read
		path, err = writeNew(filepath.Join(os.TempDir(), out.stem), "."+string(out.format), picture.Bytes())
	}
	if err == nil {
		_, err = fmt.Fprintln(s.stdout, path)
	}
	return warnings, err
}

// writeNew writes a file under the first name of stem, stem-2, stem-3 and so on that nothing has.
func writeNew(stem, extension string, data []byte) (string, error) {
	for path, n := stem+extension, 2; ; path, n = fmt.Sprintf("%s-%d%s", stem, n, extension), n+1 {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.Write(data)
		if err = cmp.Or(err, file.Close()); err != nil {
			_ = os.Remove(path) // its error would only hide the first
		}
		return path, err
	}
}

// sameFile reports whether two paths are one, or lead to one file.
func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return a != "" && b != "" && filepath.Clean(a) == filepath.Clean(b) || cmp.Or(err, otherErr) == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
