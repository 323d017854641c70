//go:build integration

package portable

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	native   = flag.String("native", "", "the command, built for this machine")
	arm64    = flag.String("arm64", "", "the command, built for linux/arm64")
	emulator = flag.String("emulator", "qemu-aarch64", "what runs that")
	corpus   = flag.String("corpus", "", "a folder of more specs")
)

func run(t *testing.T, command ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, &complaints)
	}
	return out
}

func needsBuilds(t *testing.T) {
	if *native == "" || *arm64 == "" {
		t.Skip("run make arm64")
	}
}

// askedFor returns the lines of this package that call math.FMA, named as the disassembler names them.
func askedFor(t *testing.T) map[string]bool {
	lines := map[string]bool{}
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			lines[fmt.Sprint(name, ":", i+1)] = strings.Contains(line, "math.FMA(")
		}
	}
	return lines
}

func TestMachinesFuseNothingUnasked(t *testing.T) {
	needsBuilds(t)
	fused, asked := regexp.MustCompile(`^FN?M(ADD|SUB)[DS]$`), askedFor(t)
	function, explicit := "", 0
	for line := range bytes.Lines(run(t, "go", "tool", "objdump", "-s", `^main\.|`+regexp.QuoteMeta(module), *arm64)) {
		switch words := strings.Fields(string(line)); {
		case len(words) > 1 && words[0] == "TEXT":
			function = words[1]
		case len(words) < 4 || !fused.MatchString(words[3]):
		case asked[words[0]]:
			explicit++
		default:
			t.Errorf("%s, in %s, has %s; write float64(a*b) where the product is made", words[0], function, words[3])
		}
	}
	if explicit == 0 {
		t.Error("not even math.FMA was found, so the listing was misread")
	}
}

func TestMachinesDrawTheSameBytes(t *testing.T) {
	needsBuilds(t)
	for _, folder := range []string{"../../examples", "../../testdata/golden", *corpus} {
		if folder == "" {
			continue
		}
		specs, _ := filepath.Glob(filepath.Join(folder, "*.vl.*"))
		for _, format := range []string{"svg", "pdf", "png"} {
			draw := func(command ...string) string {
				out := t.TempDir() + "/"
				command = append(command, "render", "-o", out, "--format", format, "--now", "2026-01-01T00:00:00Z")
				run(t, append(command, specs...)...)
				return out
			}
			here, there, alike := draw(*native), draw(*emulator, *arm64), 0
			for _, spec := range specs {
				name, _, _ := strings.Cut(filepath.Base(spec), ".vl.")
				name += "." + format
				a, errHere := os.ReadFile(here + name)
				b, errThere := os.ReadFile(there + name)
				if errHere != nil || errThere != nil || !bytes.Equal(a, b) {
					t.Errorf("%s differs on arm64 (%v, %v)", name, errHere, errThere)
					continue
				}
				alike++
			}
			t.Logf("%s: %d of %d are the same as %s", folder, alike, len(specs), format)
		}
	}
}
