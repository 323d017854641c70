package calendar

import (
	"strings"
	"testing"
)

func TestDayAndMonthOrder(t *testing.T) {
	for column, want := range map[string][2]bool{ // day first; assumed
		"2024-01-02,Jan 2 2024,,1,1/2": {false, false},
		"1/2/2024,1/13/2024":           {false, false},
		"01/02/2024,13/01/2024 10:00":  {true, false},
		" 1/2/2024,Sat 13/1/2024":      {true, false},
		"09:30 13/01/2024":             {true, false},
		"3. 2. 2024,15. 1. 2024":       {true, false},
		"1-2-2024,3-3-2024":            {false, true},
		"01.02.2024":                   {true, true},
		"3/3/2024":                     {false, false},
		"24/01/31":                     {true, true},
		"13/1/2024,1/13/2024,1/2/2024": {false, true},
	} {
		var c Clues
		for text := range strings.SplitSeq(column, ",") {
			_, _, more := ReadCell(text, false)
			c |= more
		}
		if got := [2]bool{c.DayFirst(), c.Assumed()}; got != want {
			t.Errorf("%s: got %v, want %v", column, got, want)
		}
	}
}
