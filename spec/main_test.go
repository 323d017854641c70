package spec_test

import (
	"testing"

	"github.com/prism/prism/compile"
	"github.com/prism/prism/spec"
)

func TestMain(m *testing.M) {
	spec.Words = compile.Vocabulary()
	m.Run()
}
