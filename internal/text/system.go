package text

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// UseSystem lets the fonts in and below some folders paint the characters that
// no embedded or supplied face has. They play no part in measuring, and the
// folders are not read until such a character is met.
func (fs *Fonts) UseSystem(folders ...string) { fs.system = &systemFonts{folders: folders} }

// SystemFolders returns where this operating system keeps fonts, given a way to read the environment.
func SystemFolders(getenv func(string) string) []string {
	var folders []string
	under := func(variable string, paths ...string) {
		if base := getenv(variable); base != "" {
			for _, path := range paths {
				folders = append(folders, filepath.Join(base, path))
			}
		}
	}
	switch runtime.GOOS {
	case "windows":
		under("WINDIR", "Fonts")
		under("LOCALAPPDATA", `Microsoft\Windows\Fonts`)
	case "darwin":
		folders = append(folders, "/System/Library/Fonts", "/Library/Fonts")
		under("HOME", "Library/Fonts")
	default:
		folders = append(folders, "/usr/share/fonts", "/usr/local/share/fonts")
		under("XDG_DATA_HOME", "fonts")
		under("HOME", ".local/share/fonts", ".fonts")
	}
	return folders
}

// systemFonts searches files in a fixed order, opening each at most once and
// only as far down the list as it must.
type systemFonts struct {
	folders []string

	mu      sync.Mutex
	listed  bool
	unread  []string
	entries []*entry
}

// face returns a face that has r, or nil.
func (s *systemFonts) face(f Font, r rune) *Face {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.listed {
		s.listed = true
		for _, folder := range s.folders {
			s.unread = append(s.unread, fontFiles(folder)...)
		}
		slices.SortStableFunc(s.unread, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	}
	for i := 0; ; i++ {
		for i == len(s.entries) {
			if len(s.unread) == 0 {
				return nil
			}
			entries, _ := describeFile(s.unread[0]) // a file that cannot be read has no glyphs
			s.entries, s.unread = append(s.entries, entries...), s.unread[1:]
		}
		if e := s.entries[i]; e.has(r) {
			if face := e.face(f); face != nil {
				return face
			}
		}
	}
}

// rank guesses from its name how well a font suits Liberation Sans; lower is better.
func rank(path string) (rank int) {
	name := strings.ToLower(filepath.Base(path))
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	if has("lastresort", "unifont") { // these have a placeholder or a rough glyph for everything
		rank += 16
	}
	if has("bold", "italic", "oblique", "light", "thin", "black", "medium", "condensed", "narrow") {
		rank += 8
	}
	if has("serif", "mono", "math") {
		rank += 4
	}
	if !has("emoji") { // first, so that emoji do not come in two styles
		rank++
		if !has("sans", "gothic", "arial", "segoe", "pingfang", "msyh", "malgun", "nirmala") {
			rank++
		}
	}
	return rank
}
