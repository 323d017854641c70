package guard_test

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
)

func stumble() { panic("out of range") }

func checkFault(t *testing.T, err error) {
	t.Helper()
	d, _ := errors.AsType[diag.Diagnostic](err)
	if d.Code != diag.InternalError || !strings.HasSuffix(d.Message, ": out of range") {
		t.Fatalf("got %v", err)
	}
	if !strings.Contains(d.Cause.Error(), "stumble") {
		t.Errorf("the stack does not show where the panic began: %v", d.Cause)
	}
}

func TestAnyWorkersPanicReachesTheCallerOnceAllHaveEnded(t *testing.T) {
	for faulty := range 3 {
		var ended atomic.Int64
		checkFault(t, guard.Call(func() error {
			guard.Workers(3, func(worker int) {
				defer ended.Add(1)
				guard.Workers(2, func(inner int) {
					if worker == faulty && inner == 1 {
						stumble()
					}
				})
			})
			return nil
		}))
		if ended.Load() != 3 {
			t.Errorf("%d workers had ended", ended.Load())
		}
	}
}

func TestGoReportsAPanic(t *testing.T) {
	done := make(chan error)
	guard.Go(func() error { stumble(); return nil }, func(err error) { done <- err })
	checkFault(t, <-done)
}
