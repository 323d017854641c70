package golden

import (
	"io/fs"
	"os"
	"slices"
	"strings"
)

// walk visits the files in and below a folder, less those whose names start with a dot and node_modules.
// It follows links to folders last, and enters no folder twice, so each golden file has one name: its own, if that is in reach.
func walk(folder string, visit func(name string, entry fs.DirEntry)) error {
	files := os.DirFS(folder)
	var entered []fs.FileInfo
	for roots := []string{"."}; len(roots) > 0; roots = roots[1:] {
		root := roots[0]
		err := fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			skipped := name != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
			switch {
			case skipped && entry.IsDir():
				return fs.SkipDir
			case skipped:
			case entry.IsDir():
				info, err := entry.Info()
				if err == nil && root != "." && slices.ContainsFunc(entered, func(old fs.FileInfo) bool { return os.SameFile(old, info) }) {
					return fs.SkipDir
				}
				entered = append(entered, info)
				return err
			case entry.Type()&fs.ModeSymlink != 0 && isFolder(files, name):
				roots = append(roots, name)
			default:
				visit(name, entry)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func isFolder(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && info.IsDir()
}
