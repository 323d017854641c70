package prismtest

import (
	"flag"
	"os"
	"slices"
	"strings"
)

// Updating reports whether the test was run with -update, for a test that keeps golden files of other kinds too.
func Updating() bool {
	update := flag.Lookup("update")
	return update != nil && update.Value.String() == "true"
}

// Many test packages define -update, and they are initialised after this one: to define it here would make them panic.
// So it is defined at the last moment, while the arguments are parsed, by a flag of our own that is put in front of it.
func init() {
	const offer = "prismtest.offer-update"
	flag.BoolFunc(offer, "define -update, which rewrites golden files, unless the test does; -update implies this", func(string) error {
		if flag.Lookup("update") == nil {
			flag.Bool("update", false, "rewrite golden files")
		}
		return nil
	})
	if asksToUpdate(os.Args) {
		os.Args = slices.Insert(slices.Clone(os.Args), 1, "-"+offer)
	}
}

// asksToUpdate reports whether the arguments are a test's, with -update among them.
// A test binary may also be run as a stand-in for some command, whose arguments must stay as they are.
func asksToUpdate(args []string) bool {
	var update, test bool
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		update = update || name == "-update" || name == "--update"
		test = test || strings.HasPrefix(arg, "-test.") || i == 0 && strings.HasSuffix(strings.TrimSuffix(arg, ".exe"), ".test") && len(args) > 1 && strings.HasPrefix(args[1], "-")
	}
	return update && test
}
