package plan

import "github.com/prism/prism/diag"

// Sequence generates one column of the numbers from Start up to, and without, Stop.
type Sequence struct {
	At          diag.Pointer
	Start, Stop float64
	Step        float64 // 1 if zero
	As          string
}

func (n *Sequence) describe(d *description) {
	d.step("Sequence", n.At)
	d.numbers("range", n.Start, n.Stop)
	d.number("step", n.Step)
	d.as(n.As)
}
