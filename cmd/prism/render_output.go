package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prism/prism"
)

func pictureFormats() []string {
	return []string{string(prism.SVG), string(prism.PNG), string(prism.PDF)}
}

// registerOutput adds the flags that say where a picture goes, and how large it is.
func (f *renderFlags) registerOutput(flags *pflag.FlagSet) {
	papers := []string{string(prism.A4), string(prism.Letter), string(prism.A4Landscape), string(prism.LetterLandscape)}
	flags.StringVarP(&f.output, "output", "o", "", "write to this `PATH`: a file or a folder")
	oneOf(pictureFormats()...).define(flags, &f.format, "format", "", "write this `FORMAT`: svg, png or pdf (default the extension of -o, or svg)")
	aNumber.define(flags, &f.width, "width", "", "make the whole chart this many `PIXELS` wide")
	aNumber.define(flags, &f.height, "height", "", "make the whole chart this many `PIXELS` high")
	aNumber.define(flags, &f.scale, "scale", "1", "enlarge the picture by this `FACTOR`")
	aNumber.define(flags, &f.ppi, "ppi", "72", "give a PNG this many `PIXELS` to the inch")
	oneOf(papers...).define(flags, &f.page, "page", "", "fit each page of a PDF to this `PAPER`: "+either(papers))
}

// outputOptions returns what those flags ask of a render.
func (f *renderFlags) outputOptions(format prism.Format) []prism.Option {
	opts := []prism.Option{format, prism.Scale(f.scale), prism.PPI(f.ppi), prism.Size(f.width, f.height)}
	if f.page != "" {
		opts = append(opts, prism.Paper(f.page))
	}
	return opts
}

// isFolder reports whether the output is a folder. If there is to be more than one file, a name with no known extension is one.
func (f *renderFlags) isFolder(several bool) bool {
	if isStdout(f.output) {
		return false
	}
	info, err := os.Stat(f.output)
	return err == nil && info.IsDir() || os.IsPathSeparator(f.output[len(f.output)-1]) || several && formatNamed(f.output, pictureFormats()) == ""
}

// outputFormat checks the output flags, and returns the format that they ask for.
func (f *renderFlags) outputFormat(folder bool) (prism.Format, error) {
	format, named := f.format, formatNamed(f.output, pictureFormats())
	switch extension := filepath.Ext(f.output); {
	case folder || isStdout(f.output):
	case named != "" && format != "" && format != named:
		return "", fmt.Errorf("--format %s does not suit the name %s", format, f.output)
	case named != "":
		format = named
	case format == "" && len(extension) > 1:
		return "", fmt.Errorf("%s does not end in .svg, .png or .pdf; rename it, or give --format", f.output)
	}
	format = cmp.Or(format, "svg")
	if f.page != "" && format != "pdf" {
		return "", errors.New("--page is for PDF; give -o a name that ends in .pdf, or --format pdf")
	}
	return prism.Format(format), nil
}

// targets returns the file for each spec, or the one PDF for them all, and their format.
func (f *renderFlags) targets(specs []string) ([]string, prism.Format, error) {
	folder := f.isFolder(len(specs) > 1 || f.split)
	format, err := f.outputFormat(folder)
	switch pages := len(specs) > 1 && !folder; {
	case err != nil:
		return nil, "", err
	case pages && format != prism.PDF:
		return nil, "", errors.New("several specs need -o with a folder, or with a PDF that gets a page for each")
	case pages && (f.split || f.watch):
		return nil, "", errors.New("with --split-facets or --watch, several specs need -o with a folder")
	case f.split && isStdout(f.output):
		return nil, "", errors.New("--split-facets needs -o with a folder, or a file name to add the panels' names to")
	case !folder:
		return []string{f.output}, format, nil
	}
	targets, from := make([]string, len(specs)), map[string]string{}
	for i, spec := range specs {
		targets[i] = filepath.Join(f.output, stem(spec)+"."+string(format))
		key := fileKey(targets[i])
		if other, taken := from[key]; taken {
			return nil, "", fmt.Errorf("%s and %s would both be written to %s", other, spec, targets[i])
		}
		from[key] = spec
	}
	return targets, format, nil
}

// stem returns a spec's name without its folder and extensions: "sales" for charts/sales.vl.json.
func stem(spec string) string {
	if spec == "-" {
		return "chart"
	}
	name := filepath.Base(spec)
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".vl"), "chart")
}
