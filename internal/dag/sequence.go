package dag

import "github.com/prism/prism/diag"

// Sequence generates one column of the numbers from Start up to, and without, Stop.
type Sequence struct {
	At          diag.Pointer
	Start, Stop float64
	Step        float64 // 1 if zero
	As          string
}

// Describe implements [Node].
func (n *Sequence) Describe(d *Description) {
	d.Step("Sequence", n.At)
	d.Numbers("range", n.Start, n.Stop)
	d.Number("step", n.Step)
	d.As(n.As)
}
