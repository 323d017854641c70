package plan

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
	"github.com/prism/prism/table"
)

// Resolve parses fields, and reads every wall-clock timestamp in the chart's
// zone. It may stand anywhere in a chain.
type Resolve struct {
	In     Node
	At     diag.Pointer
	Parses []Parse
}

// Parse converts one field and writes it as [Field.Column], which gives a
// nested field a column of its own. A field that is absent is skipped, and
// values that do not parse are counted in a warning.
type Parse struct {
	Field  Field
	Type   Type
	Format string // a d3 time format, for TypeDate; "" reads as Date.parse does
	UTC    bool   // Format is read in UTC, not in the chart's zone
}

// Type is what a field is parsed as.
type Type string

// The types, as format.parse spells them.
const (
	TypeKeep    Type = "" // the field is only flattened
	TypeNumber  Type = "number"
	TypeBoolean Type = "boolean"
	TypeString  Type = "string"
	TypeDate    Type = "date" // gives a Date column for calendar days, or else a Timestamp column of instants
)

func (n *Resolve) describe(d *description) {
	d.step("Resolve", n.At, n.In)
	for i, p := range n.Parses {
		d.item("", i)
		if p.Type == TypeNumber {
			d.operand(p.Field)
		} else {
			d.field(p.Field)
		}
		d.rewrites = append(d.rewrites, p.Field.Column())
		if p.Type != TypeKeep {
			d.name(string(p.Type))
		}
		if p.Format != "" {
			d.word("format:")
			d.name(p.Format)
		}
		d.flag("utc", p.UTC)
	}
}

func (n *Resolve) start(c *call) (func() kernel, error) {
	parsers := make([]parser, len(n.Parses))
	for i, p := range n.Parses {
		if err := parsers[i].init(c, p); err != nil {
			return nil, err
		}
	}
	c.atEnd = func() {
		for i := range parsers {
			parsers[i].report(c)
		}
	}
	run := func(in *table.Table) (*table.Table, error) {
		out := inZone(in, c.x.opts.Zone)
		for i, p := range n.Parses {
			col, nested := c.find(c.v.parent(), out, p.Field)
			// Batches must agree on their columns, so one that lacks a nested field still gets it.
			if col == nil || nested && !c.batched && in.Len() > 0 && !isPresent(col) {
				continue
			}
			if err := parsers[i].learnOrder(c, col); err != nil {
				return nil, err
			}
			if col = parsers[i].parse(col); col != out.Column(p.Field.Column()) {
				out = extend(out, []string{p.Field.Column()}, col)
			}
		}
		return out, nil
	}
	return func() kernel { return run }, nil
}

// inZone returns t with each wall-clock time as the instant that it is in the zone.
func inZone(t *table.Table, z *calendar.Zone) *table.Table {
	for i, col := range t.Columns() {
		wall, ok := col.(*table.TimestampColumn)
		if !ok || !wall.Wall {
			continue
		}
		instants := *wall
		instants.Wall = false
		if z != nil {
			instants.Values = make([]int64, len(wall.Values))
			z.InstantsMicros(instants.Values, wall.Values)
		}
		t = extend(t, []string{t.Schema()[i].Name}, &instants)
	}
	return t
}
