// Package topojson reads TopoJSON as tables of GeoJSON.
//
// With format.feature, each geometry of the named object is a row with the
// fields of a GeoJSON feature. With format.mesh, the one row is a
// MultiLineString that holds each of the object's arcs once.
package topojson

import (
	"context"
	"errors"
	"fmt"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/source"
	"github.com/prism/prism/table"
)

// Format returns the format of the type topojson.
func Format() source.Format {
	return source.Format{Types: []string{"topojson"}, Open: open}
}

// growth is roughly how many bytes a position takes in memory for each that it takes as text.
const growth = 24

func open(ctx context.Context, f source.File, opts source.Options) (source.Source, error) {
	info := opts.Info(f.Info())
	info.Schemaless = true
	if err := opts.Limits.Check(limits.Memory, growth*float64(f.Info().Size), "", "reading "+info.Name); err != nil {
		return nil, err
	}
	data := make([]byte, f.Info().Size)
	if err := source.ReadRange(f, data, 0); err != nil {
		return nil, err
	}
	t, err := decode(ctx, data, opts)
	if d := (diag.Diagnostic{}); errors.As(err, &d) {
		d.Message = fmt.Sprintf("in %q, %s", info.Name, d.Message)
		return nil, d
	} else if err != nil {
		return nil, err
	}
	return source.Loaded(info, t), f.Close()
}

func decode(ctx context.Context, data []byte, opts source.Options) (*table.Table, error) {
	doc, err := table.ParseJSON(data)
	if err != nil {
		return nil, err
	}
	if opts.Property != "" {
		doc = doc.Get(opts.Property)
	}
	object, err := choose(doc.Get("objects"), opts.Settings)
	if err != nil {
		return nil, err
	}
	t := newTopology(ctx, doc, opts.Limits)
	var rows []table.Value
	switch {
	case opts.Feature == "":
		rows = append(rows, t.mesh(object, opts.Filter))
	case object.Get("type").Str() == "GeometryCollection":
		for _, geometry := range object.Get("geometries").Items() {
			rows = append(rows, t.feature(geometry))
		}
	default:
		rows = append(rows, t.feature(object))
	}
	if t.err != nil {
		return nil, t.err
	}
	return table.FromRows(rows, nil, opts.Limits)
}

// choose returns the object that the settings name.
func choose(objects table.Value, s source.Settings) (table.Value, error) {
	if objects.Kind() != table.KindObject {
		return objects, diag.Errorf(diag.SourceFormat, "", `there are no "objects", so this is not TopoJSON`).
			WithHint(`for GeoJSON, set format to {"type": "json", "property": "features"}`)
	}
	names := objects.Keys()
	list := fmt.Sprintf("the objects include %q", names[:min(len(names), 8)])
	name := s.Feature
	if name == "" {
		name = s.Mesh
	}
	object := objects.Get(name)
	switch {
	case name == "":
		return object, diag.Errorf(diag.SourceFormat, "", "format.feature or format.mesh must name the object to read").WithHint("%s", list)
	case object.IsNull():
		d := diag.Errorf(diag.SourceFormat, "", "there is no object named %q", name)
		if near, ok := diag.Nearest(name, names); ok {
			return object, d.WithHint("did you mean %q?", near)
		}
		return object, d.WithHint("%s", list)
	case s.Filter != "" && s.Filter != "interior" && s.Filter != "exterior":
		return object, diag.Errorf(diag.SourceFormat, "", "a mesh has no part named %q", s.Filter).
			WithHint(`set format.filter to "interior" or "exterior"`)
	}
	return object, nil
}
