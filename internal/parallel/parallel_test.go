package parallel

import (
	"strings"
	"testing"
)

func TestLowestFailureWins(t *testing.T) {
	err := Each(t.Context(), 100, 8, func(i int) error {
		if i >= 40 {
			panic(i)
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "failed: 40") {
		t.Errorf("got %v", err)
	}
}
