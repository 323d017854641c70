package prism_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/prism/prism/internal/sourcewatch"
)

const module = "github.com/prism/prism"

func dependencies(t *testing.T, pkg string) []string {
	t.Helper()
	sourcewatch.Module(t, ".")
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", pkg).Output()
	if err != nil {
		t.Fatalf("go list %s: %v", pkg, err)
	}
	return strings.Fields(string(out))
}

func TestImportsRunOneWay(t *testing.T) {
	stages := []string{"/diag", "/limits", "/table", "/source", "/plan", "/compile", ""}
	for i, stage := range stages {
		deps := dependencies(t, module+stage)
		for _, later := range stages[i+1:] {
			if slices.Contains(deps, module+later) {
				t.Errorf("%s imports %s", module+stage, module+later)
			}
		}
	}
	for _, dep := range dependencies(t, module+"/spec") {
		if name, ours := strings.CutPrefix(dep, module); ours && !slices.Contains([]string{"/spec", "/internal/lang", "/diag", "/limits"}, name) {
			t.Errorf("spec imports %s", dep)
		}
	}
	for _, dep := range dependencies(t, module+"/render") {
		if name, ours := strings.CutPrefix(dep, module); ours && slices.Contains([]string{"/spec", "/internal/lang", "/table"}, name) {
			t.Errorf("render imports %s", dep)
		}
	}
}

func TestTheLibraryLinksOnlyWhatItNeeds(t *testing.T) {
	for _, dep := range dependencies(t, module) {
		for _, optional := range []string{"/source/web", "/source/paimon", "/source/s3", "/source/xlsx", "jsonschema", "cobra", "canvas/renderers", "arrow", "excelize", "/catalog", "bbolt", "nats", "minio", "avro", "iceberg", "roaring", "trino"} {
			if strings.Contains(dep, optional) {
				t.Errorf("importing prism links %s", dep)
			}
		}
	}
}
