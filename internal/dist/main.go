// Command dist builds a release of the prism command: an archive for each platform, and their checksums.
// It runs in the module's root. The same source, version and toolchain give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	allPlatforms = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"
	sumsName     = "SHA256SUMS"
	noticesName  = "THIRD-PARTY-NOTICES.txt"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("dist: ")
	folder := flag.String("o", "dist", "the `folder` to write to")
	version := flag.String("version", "", "the release's version; by default the one that Go takes from the repository")
	platforms := flag.String("platforms", "", "some of "+allPlatforms+"; by default all")
	flag.Parse()
	chosen, err := parsePlatforms(*platforms)
	if err == nil {
		err = release(*folder, *version, chosen)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// versionPattern admits what can stand in a file's name and in a linker flag.
var versionPattern = regexp.MustCompile(`^[0-9A-Za-z.+-]*$`)

func release(folder, version string, platforms []platform) error {
	if !versionPattern.MatchString(version) {
		return fmt.Errorf("the version %q may have only letters, digits and . + -", version)
	}
	if err := prepare(folder); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, p := range platforms {
		name, archive, err := pack(p, version)
		if err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Printf("%s  %.1f MB\n", filepath.Join(folder, name), float64(len(archive))/1e6)
	}
	return os.WriteFile(filepath.Join(folder, sumsName), sums.Bytes(), 0o666)
}

// prepare makes the folder, and removes an earlier release from it, so that the checksums cover every archive there.
func prepare(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	for _, e := range entries {
		name := e.Name()
		if name == sumsName || strings.HasPrefix(name, "prism_") && (strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".zip")) {
			if err := os.Remove(filepath.Join(folder, name)); err != nil {
				return err
			}
		}
	}
	return err
}

// pack returns one platform's archive and its name.
func pack(p platform, version string) (name string, archive []byte, err error) {
	linked, err := p.linked()
	if err != nil {
		return "", nil, err
	}
	text, err := notices(linked)
	if err != nil {
		return "", nil, err
	}
	files, err := manual()
	if err != nil {
		return "", nil, err
	}
	program, version, err := p.build(version)
	if err != nil {
		return "", nil, err
	}
	files = append(files, file{noticesName, 0o644, text}, program)

	stem := fmt.Sprintf("prism_%s_%s_%s", version, p.os, p.arch)
	extension, write := ".tar.gz", writeTarGz
	if p.os == "windows" {
		extension, write = ".zip", writeZip
	}
	var out bytes.Buffer
	err = write(&out, stem, files)
	return stem + extension, out.Bytes(), err
}

// manual returns the licence, and the README with all that its commands and links lead a user to.
func manual() (files []file, err error) {
	repository := os.DirFS(".")
	add := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."): // a catalog that trying the examples has left
			return fs.SkipDir
		case entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
			return nil
		}
		data, err := fs.ReadFile(repository, name)
		files = append(files, file{name, 0o644, data})
		return err
	}
	for _, root := range []string{"LICENSE", "NOTICE", "README.md", "docs", "examples"} {
		if err := fs.WalkDir(repository, root, add); err != nil {
			return nil, err
		}
	}
	return files, nil
}
