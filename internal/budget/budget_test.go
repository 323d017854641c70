package budget_test

import (
	"testing"

	"github.com/prism/prism/internal/budget"
	"github.com/prism/prism/limits"
)

func TestBudgetRefusesWithoutReserving(t *testing.T) {
	b := budget.New(limits.Limits{Memory: 100})
	if b.Take(60, "", "a") != nil || b.Take(60, "", "b") == nil || b.Take(40, "", "c") != nil {
		t.Fatal("60 and 40 bytes fit in 100, and 60 more do not")
	}
	if b.Release(60); b.Take(60, "", "d") != nil {
		t.Error("released bytes were not given back")
	}
}
