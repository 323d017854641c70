package main

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/prism/prism"
	"github.com/prism/prism/diag"
)

// renderPanels writes each panel beside the target, with its labels added to the name: sales-EU-2026.svg.
func (s *session) renderPanels(ctx context.Context, chart *prism.Chart, target string) (diag.List, error) {
	extension := filepath.Ext(target)
	taken := map[string]bool{}
	return chart.RenderPanels(ctx, func(panel prism.Panel) error {
		name := strings.TrimSuffix(target, extension) + "-" + distinctName(panel.Labels, taken) + extension
		return s.writeFile(name, panel.Image)
	}, s.options...)
}

// longestLabel is in bytes, and keeps two labels and a stem within the 255 that file systems allow.
const longestLabel = 80

// distinctName returns the labels as part of a file's name. It differs from all those taken, even where case is ignored.
func distinctName(labels []string, taken map[string]bool) string {
	parts := make([]string, len(labels))
	for i, label := range labels {
		safe := strings.Map(func(r rune) rune {
			if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r == '-' {
				return r
			}
			return '_'
		}, norm.NFC.String(label))
		parts[i] = cmp.Or(strings.ToValidUTF8(safe[:min(len(safe), longestLabel)], ""), "_")
	}
	base := strings.Join(parts, "-")
	name := base
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = base + "~" + strconv.Itoa(n)
	}
	taken[strings.ToLower(name)] = true
	return name
}
