// Package theme holds the named looks that Vega's users know.
//
// A name goes in and a config comes out, to be laid under all others. The colours,
// fonts and sizes are those that vl-convert reports for the themes of the same names,
// which come from the vega-themes project.
package theme

import (
	"embed"
	"strings"
	"sync"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/spec"
)

//go:embed configs/*.json
var files embed.FS

var parsed sync.Map // name to *lang.Config

// Names lists the themes in alphabetical order.
func Names() []string {
	entries, _ := files.ReadDir("configs") // it is embedded
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = strings.TrimSuffix(e.Name(), ".json")
	}
	return names
}

// Config returns a theme's config, which is shared, so words must always be the same.
// The names "", "default" and "none" give nil.
// An unknown name is an error about the pointer at, or about an option if that is empty.
func Config(name string, words *lang.Vocabulary, at diag.Pointer) (*lang.Config, error) {
	if name == "" || name == "default" || name == "none" {
		return nil, nil
	}
	if config, ok := parsed.Load(name); ok {
		return config.(*lang.Config), nil
	}
	text, err := files.ReadFile("configs/" + name + ".json")
	if err != nil {
		problem := diag.Errorf(diag.SpecBadValue, at, "there is no theme %q", name)
		if at == "" {
			problem.Code = diag.RenderBadOption
		}
		if near, ok := diag.Nearest(name, Names()); ok {
			return nil, problem.WithHint("did you mean %q?", near)
		}
		return nil, problem.WithHint("use one of %s", strings.Join(Names(), ", "))
	}
	doc, found := spec.ParseConfig(name+".json", text, words, limits.Default())
	if len(found) > 0 {
		return nil, found
	}
	parsed.Store(name, doc.Config)
	return doc.Config, nil
}
