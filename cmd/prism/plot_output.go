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
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/plot"
	"github.com/prism/prism/internal/terminal"
)

// graphicsVariable names the terminal's protocol for pictures, where asking would not find it.
const graphicsVariable = "PRISM_GRAPHICS"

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

// listColumns prints what a source holds, and commands that draw it.
func (s *session) listColumns(cmd *cobra.Command, data plot.Data, location string, filters []string) (diag.List, error) {
	columns, err := plot.Describe(cmd.Context(), data, filters)
	if err != nil {
		return nil, err
	}
	listing, err := plot.Listing(columns)
	if err != nil {
		return nil, err
	}
	var kept []string
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if several, ok := f.Value.(pflag.SliceValue); ok {
			values = several.GetSlice()
		}
		for _, value := range values {
			kept = append(kept, "--"+f.Name, value)
		}
	})
	var out strings.Builder
	out.WriteString(plot.Heading(data, columns) + "\n\n")
	if err := writeRows(cmd.Context(), &out, listing, "table", false); err != nil {
		return nil, err
	}
	out.WriteString("\n" + plot.Commands(location, kept, plot.Suggest(columns)))
	_, err = io.WriteString(s.stdout, out.String())
	return columns.Warnings, err
}
