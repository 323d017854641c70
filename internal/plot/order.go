package plot

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/profile"
)

const (
	orderFlag = "--date-order"
	orderHint = "say which with " + orderFlag + " day-first or month-first"
	// eitherOrder is also in the warning that drawing gives.
	eitherOrder = "can be read in more than one order"
)

// checkOrder returns an error if a column's dates cannot be read in the order that was given.
func checkOrder(c *profile.Column, given profile.Order) error {
	switch {
	case given == "" || c.Role != profile.Time:
	case c.Contradicts:
		return mistake(orderFlag, "some dates of %q cannot be %s", c.Name, given).WithHint("use the other order, or leave the flag out")
	case c.Guessed:
		return mistake(orderFlag, "no one pattern reads all the dates of %q", c.Name).
			WithHint("write them all in one way; or write a spec that reads them with timeParse in a calculate")
	}
	return nil
}

// guessedOrder is the warning for a column whose dates do not show their order.
func guessedOrder(c *profile.Column) diag.Diagnostic {
	first := "month"
	if c.DayFirst {
		first = "day"
	}
	return diag.Warnf(diag.SourceIrregular, "", "the dates of %q %s; the %s was taken to come first", c.Name, eitherOrder, first).WithHint(orderHint)
}
