package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// module is a module as go list describes it.
type module struct {
	Path, Version, Dir string
	Main               bool
	packages           []string // the folders of those that are imported
}

func (m module) String() string { return m.Path + " " + m.Version }

var (
	licenceName = regexp.MustCompile(`(?i)^((.+-|un)?licen[cs]e|copying)([._-].*)?$`)
	noticeName  = regexp.MustCompile(`(?i)^(notice|patents|copyright)([._-].*)?$`)
)

// statedElsewhere names the files that hold a module's terms where no file is named for them. They count as licence files.
// Of a Go file, the comment that opens it is taken.
var statedElsewhere = map[string][]string{
	// These three offer the FreeType License or the GPL, and Prism takes the first. scanx has no licence file.
	"github.com/BurntSushi/freetype-go": {"licenses/ftl.txt"},
	"github.com/golang/freetype":        {"licenses/ftl.txt"},
	"github.com/srwiley/scanx":          {"scan.go"},
}

const preface = `Third-party notices

This prism command was built from Go and the modules below. Each comes with its
licence and notice files, among them those that lie beside a package in use.
The linker leaves out what is never called, so parts of a module, or all of it,
may be absent from the program. NOTICE says which terms ask for more than credit.
"go mod download MODULE@VERSION" fetches a module's source.

`

// notices returns the text that the modules' licences ask to go with a program. A module with no licence is an error.
func notices(modules []module) ([]byte, error) {
	out := bytes.NewBufferString(preface)
	for _, m := range modules {
		fmt.Fprintf(out, "  %s\n", m)
	}
	rule := strings.Repeat("=", 80)
	printed := map[string]string{} // the heading that each text stands under
	for _, m := range modules {
		names, err := m.legalFiles()
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			text, err := m.read(name)
			if err != nil {
				return nil, err
			}
			heading := fmt.Sprintf("%s: %s", m, name)
			if earlier, ok := printed[text]; ok {
				text = "The same text as " + earlier + ", above."
			} else {
				printed[text] = heading
			}
			fmt.Fprintf(out, "\n%s\n%s\n%[1]s\n\n%[3]s\n", rule, heading, text)
		}
	}
	return out.Bytes(), nil
}

// legalFiles returns the licence and notice files in the module's root, and on the way from there to each imported package.
func (m module) legalFiles() ([]string, error) {
	folders := []string{"."}
	for _, dir := range m.packages {
		inside, err := filepath.Rel(m.Dir, dir)
		if err != nil {
			return nil, err
		}
		for folder := filepath.ToSlash(inside); !slices.Contains(folders, folder); folder = path.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)

	var names []string
	licensed := statedElsewhere[m.Path] != nil
	for _, folder := range folders {
		entries, err := fs.ReadDir(os.DirFS(m.Dir), folder)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m, err)
		}
		for _, e := range entries {
			isLicence := licenceName.MatchString(e.Name())
			if !e.IsDir() && path.Ext(e.Name()) != ".go" && (isLicence || noticeName.MatchString(e.Name())) {
				names = append(names, path.Join(folder, e.Name()))
				licensed = licensed || isLicence && folder == "."
			}
		}
	}
	if !licensed {
		return nil, fmt.Errorf("%s has no licence file in %s", m, m.Dir)
	}
	return append(names, statedElsewhere[m.Path]...), nil
}

func (m module) read(name string) (string, error) {
	data, err := os.ReadFile(filepath.Join(m.Dir, name))
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	if path.Ext(name) == ".go" {
		text, _, _ = strings.Cut(text, "\npackage ")
	}
	return strings.Trim(text, "\n"), err
}
