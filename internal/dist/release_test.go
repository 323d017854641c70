//go:build integration && linux

package main

import (
	"archive/zip"
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"image/png"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const (
	modulePath = "github.com/prism/prism"
	tag        = "v0.999.0"
	sales      = "region,revenue\nNorth,120\nSouth,80\nNorth,30\n"
	bars       = "mark: bar\nencoding: {x: {field: region}, y: {field: revenue, aggregate: sum}}\n"
)

// shell runs programs in one folder and environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) run(name string, args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(s.t.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, s.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// stranger returns a shell with an empty home, where git finds Prism's address in a local repository and reaches no host.
// Its module cache starts empty, so no earlier copy of Prism can answer. The other modules come from this machine's
// cache or else its proxy, and builds share its build cache, whose keys are contents.
func stranger(t *testing.T, repository, dir string) shell {
	here := shell{t: t}
	proxies := []string{"file://" + here.run("go", "env", "GOMODCACHE") + "/cache/download"}
	for proxy := range strings.FieldsFuncSeq(here.run("go", "env", "GOPROXY"), func(r rune) bool { return r == ',' || r == '|' }) {
		if proxy != "direct" {
			proxies = append(proxies, proxy)
		}
	}
	home := t.TempDir()
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GO") || strings.HasPrefix(v, "GIT_") || strings.HasPrefix(v, "XDG_")
	})
	s := shell{t, dir, append(env, "HOME="+home, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file", "CGO_ENABLED=0",
		"GOPRIVATE="+modulePath, "GOPROXY="+strings.Join(proxies, ","), "GOSUMDB=off", "GOTOOLCHAIN=local",
		"GOFLAGS=-trimpath -modcacherw", "GOCACHE="+here.run("go", "env", "GOCACHE"))}
	s.run("git", "config", "--global", "url.file://"+repository+".insteadOf", "https://"+modulePath)
	return s
}

func TestRelease(t *testing.T) {
	repository := t.TempDir()
	maintainer := shell{t: t, dir: repository}
	maintainer.run("git", "clone", "-q", "--no-tags", must(filepath.Abs("../..")), ".")
	maintainer.run("git", "tag", "--no-sign", tag)

	var fromArchive, fromInstall string
	t.Run("archive", func(t *testing.T) { fromArchive = mainJob(t, unpack(t, repository, ""), tag) })
	t.Run("named archive", func(t *testing.T) {
		mainJob(t, unpack(t, repository, "v1.2.3-rc.1"), "v1.2.3-rc.1")
		first := must(os.ReadFile(filepath.Join(repository, "dist", sumsName)))
		elsewhere := t.TempDir()
		shell{t: t}.run("git", "clone", "-q", repository, elsewhere)
		unpack(t, elsewhere, "v1.2.3-rc.1")
		if second := must(os.ReadFile(filepath.Join(elsewhere, "dist", sumsName))); !bytes.Equal(first, second) {
			t.Errorf("two clones give different archives:\n%s%s", first, second)
		}
	})
	t.Run("go install", func(t *testing.T) {
		s := stranger(t, repository, t.TempDir())
		s.run("go", "install", modulePath+"/cmd/prism@latest")
		fromInstall = mainJob(t, filepath.Join(s.run("go", "env", "GOPATH"), "bin", "prism"), tag)

		// The go command has refused bad names and sizes by now, but it drops links and nested modules in silence.
		name := filepath.Join(s.run("go", "env", "GOMODCACHE"), "cache/download", modulePath, "@v", tag+".zip")
		data := must(os.ReadFile(name))
		zipped := must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
		for tracked := range strings.SplitSeq(strings.Trim(shell{t: t, dir: repository}.run("git", "ls-files", "-z"), "\x00"), "\x00") {
			got, err := fs.ReadFile(zipped, modulePath+"@"+tag+"/"+tracked)
			if err != nil || !bytes.Equal(got, must(os.ReadFile(filepath.Join(repository, tracked)))) {
				t.Errorf("the module does not hold %s as it is: %v", tracked, err)
			}
		}
		t.Logf("the module's zip has %d files in %.1f MB", len(zipped.File), float64(len(data))/1e6)
	})
	if fromArchive != "" && fromInstall != "" && fromArchive != fromInstall {
		t.Error("the archive's command and the installed one draw different bytes")
	}
	t.Run("library", func(t *testing.T) { importLibrary(t, repository) })
}

// unpack runs make dist for this machine, checks the archive, and returns the command from it.
func unpack(t *testing.T, repository, version string) string {
	shell{t: t, dir: repository}.run("make", "dist", "PLATFORMS=linux/"+runtime.GOARCH, "VERSION="+version)
	archive, _, _ := strings.Cut(shell{t: t, dir: filepath.Join(repository, "dist")}.run("sha256sum", "--strict", "-c", sumsName), ":")
	folder := t.TempDir()
	shell{t: t, dir: folder}.run("tar", "xzf", filepath.Join(repository, "dist", archive))
	folder = filepath.Join(folder, strings.TrimSuffix(archive, ".tar.gz"))
	if got := must(fs.Glob(os.DirFS(folder), "*")); !slices.Equal(got, []string{"LICENSE", "NOTICE", "README.md", noticesName, "docs", "examples", "prism"}) {
		t.Fatalf("%s holds %v", archive, got)
	}
	prism := filepath.Join(folder, "prism")
	program := must(elf.NewFile(bytes.NewReader(must(os.ReadFile(prism)))))
	if program.Section(".interp") != nil || program.Section(".symtab") != nil {
		t.Error("the command is not static and stripped")
	}
	text := string(must(os.ReadFile(filepath.Join(folder, noticesName))))
	for _, m := range must(buildinfo.ReadFile(prism)).Deps {
		if !strings.Contains(text, "\n"+m.Path+" "+m.Version+": ") {
			t.Errorf("%s is linked, but has no notice", m.Path)
		}
	}
	return prism
}

// mainJob charts a CSV file, directly and through the catalog, with nothing but an empty home. It returns all the pictures.
func mainJob(t *testing.T, prism, version string) (pictures string) {
	dir := folderOf(t, "sales.csv", sales, "file.yaml", "data: {url: sales.csv}\n"+bars, "table.yaml", "data: {table: sales}\n"+bars)
	s := shell{t, dir, []string{"HOME=" + t.TempDir()}}
	if got := s.run(prism, "--version"); !strings.Contains(got, " "+version+" ") {
		t.Errorf("--version prints %q, want %s", got, version)
	}
	s.run(prism, "table", "append", "sales", "sales.csv")
	for _, args := range [][]string{{"plot", "sales.csv", "-x", "region", "-y", "sum(revenue)"}, {"render", "file.yaml"}, {"render", "table.yaml"}} {
		draw := func(extension string) []byte {
			name := args[1] + extension
			s.run(prism, slices.Concat(args, []string{"-o", name})...)
			return must(os.ReadFile(filepath.Join(dir, name)))
		}
		svg, raster := draw(".svg"), draw(".png")
		checkSVG(t, string(svg))
		checkPNG(t, raster)
		pictures += string(svg) + string(raster)
	}
	return pictures
}

func checkSVG(t *testing.T, svg string) {
	t.Helper()
	for _, want := range []string{"<svg ", ">North<", ">South<", `: 150"`, `: 80"`} {
		if !strings.Contains(svg, want) {
			t.Errorf("the chart lacks %s:\n%s", want, svg)
		}
	}
}

// checkPNG looks for the bars, which cover a good part of the picture in the default blue.
func checkPNG(t *testing.T, data []byte) {
	t.Helper()
	picture, blue := must(png.Decode(bytes.NewReader(data))), 0
	size := picture.Bounds().Size()
	for i := range size.X * size.Y {
		if r, g, b, _ := picture.At(i%size.X, i/size.X).RGBA(); r>>8 == 0x4c && g>>8 == 0x78 && b>>8 == 0xa8 {
			blue++
		}
	}
	if blue < size.X*size.Y/10 {
		t.Errorf("the bars cover %d pixels of %v", blue, size)
	}
}

const program = `package main

import (
	"context"
	"log"
	"os"

	"` + modulePath + `"
)

func main() {
	chart, err := prism.New(prism.WithFS(os.DirFS("."))).CompileFile("chart.yaml")
	if err == nil {
		_, err = chart.Render(context.Background(), os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}
`

func importLibrary(t *testing.T, repository string) {
	s := stranger(t, repository, folderOf(t, "main.go", program, "sales.csv", sales, "chart.yaml", "data: {url: sales.csv}\n"+bars))
	s.run("go", "mod", "init", "example.com/chart")
	s.run("go", "get", modulePath+"@latest")
	s.run("go", "build", "-o", "chart")
	binary := filepath.Join(s.dir, "chart")
	checkSVG(t, s.run(binary))

	info := must(buildinfo.ReadFile(binary))
	linked := strings.Fields(s.run("go", "list", "-deps"))
	for _, m := range info.Deps {
		linked = append(linked, m.Path)
	}
	for _, name := range linked {
		if slices.ContainsFunc([]string{"nats", "minio", "/s3", "aws", "trino"}, func(part string) bool { return strings.Contains(name, part) }) {
			t.Errorf("a program that draws a chart links %s", name)
		}
	}

	report := func(step string) {
		count, size := 0, int64(0)
		err := filepath.WalkDir(s.run("go", "env", "GOMODCACHE")+"/cache/download", func(name string, e fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(name, ".zip") {
				count, size = count+1, size+must(e.Info()).Size()
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("after %s, %d modules have been downloaded, in %.0f MB", step, count, float64(size)/1e6)
	}
	report("go get and go build")
	s.run("go", "mod", "tidy")
	report("go mod tidy")
	t.Logf("the program links %d modules, and is %.1f MB", len(info.Deps), float64(must(os.Stat(binary)).Size())/1e6)
}
