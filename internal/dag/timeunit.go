package dag

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/calendar"
)

// TimeUnit adds the start and end of the unit that holds each row's time, as
// Timestamp columns. It works in the chart's zone, or in UTC for a utc unit.
type TimeUnit struct {
	In    Node
	At    diag.Pointer
	Field Field
	Unit  calendar.Unit // a Binned unit leaves the start as it is
	// MaxBins chooses the unit from the field's extent when Unit has no parts; 40 if zero.
	MaxBins float64
	As      [2]string // no end is written if As[1] is empty
}

// Describe implements [Node].
func (n *TimeUnit) Describe(d *Description) {
	d.Step("TimeUnit", n.At, n.In)
	d.Field(n.Field)
	if n.Unit.Parts == 0 {
		d.Inputs = append(d.Inputs, &Extent{In: n.In, At: n.At, Field: n.Field})
		d.Number("maxbins", n.MaxBins)
		d.Flag("utc", n.Unit.UTC)
	} else {
		d.Word(n.Unit.String())
		d.Number("step", float64(n.Unit.Step))
	}
	d.ends(n.As)
}
