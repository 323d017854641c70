package kv_test

import (
	"testing"

	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/catalog/kv/kvtest"
)

func TestMemory(t *testing.T) { kvtest.Run(t, func(*testing.T) kv.Store { return kv.Memory() }) }
