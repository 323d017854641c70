package server_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/server"
)

const secretCSV = "fruit,sold\nclassified,1\n"

func reading(url string) string {
	return "data: {url: " + strconv.Quote(url) + ", format: {type: csv}}\n" + bars
}

func TestSpecsReadOnlyInsideTheFolder(t *testing.T) {
	outside := t.TempDir()
	dir, secret := filepath.Join(outside, "charts"), filepath.Join(outside, "secret.csv")
	write(t, outside, files{"secret.csv": secretCSV, "other.vl.yaml": "data: {values: [{fruit: classified, sold: 1}]}\n" + bars})
	s := serve(t, server.Config{Dir: dir, AllowPost: true, Private: []string{filepath.Join(dir, "bucket")}}, files{
		"data/fruit.csv": fruitCSV, "alias.csv": "-> data/fruit.csv", "shop/a.vl.yaml": reading("../data/fruit.csv"), "shop/up.vl.yaml": reading("../../secret.csv"),
		".env": secretCSV, ".git/rows.csv": secretCSV, ".hidden.vl.yaml": reading("data/fruit.csv"), "data/.draft.csv": secretCSV,
		"lake/catalog.db": secretCSV, "lake/store/rows.csv": secretCSV, "bucket/rows.csv": secretCSV,
		"links/up.csv": "-> ../../secret.csv", "links/absolute.csv": "-> " + secret, "links/out": "-> ../..", "links/dot.csv": "-> ../.env",
		"links/bucket": "-> ../bucket", "links/loop.csv": "-> loop.csv", "other.vl.yaml": "-> ../other.vl.yaml",
	})
	s.get("/charts/shop/a.csv").is(200, "pear")
	for _, url := range []string{"alias.csv", "data/../alias.csv", "data/*.csv", "data"} {
		s.post("/render?format=csv", reading(url)).is(200, "pear").lacks("classified")
	}

	s.get("/charts/shop/up.csv").fails(403, diag.SourceDenied)
	for _, url := range []string{
		"../secret.csv", "data/../../secret.csv", secret, filepath.Join(dir, "data/fruit.csv"), "../*.csv",
		".env", ".git/rows.csv", "data/.draft.csv", "lake/catalog.db", "lake/store/rows.csv", "bucket/rows.csv", "bucket",
		"links/up.csv", "links/absolute.csv", "links/out/secret.csv", "links/dot.csv", "links/bucket/rows.csv", "links/loop.csv",
	} {
		s.post("/render?format=csv", reading(url)).fails(403, diag.SourceDenied).lacks("classified")
	}
	// A glob may pass over what is private, or fail on it.
	for _, url := range []string{"file://" + secret, "-", "*/rows.csv", "**/*.csv", ".*", "links/*.csv", "lake", "lake/*/*", "."} {
		s.post("/render?format=csv", reading(url)).lacks("classified")
	}
	for _, name := range []string{"other", ".hidden", "../other", "%2e%2e/other", "..%2fother", "shop/..%2f..%2fother", "links/out/other", outside + "/other"} {
		s.get("/charts/"+name+".csv").fails(404, diag.ServerNotFound)
	}
	s.get("/assets/..%2fserver.go").fails(404, diag.ServerNotFound)
	s.get("/charts").is(200, "shop/a").lacks("hidden")
}

func TestDotFilesArePrivateInAnyFileSystem(t *testing.T) {
	s := serve(t, server.Config{FS: fstest.MapFS{".env": {Data: []byte(secretCSV)}, "a.vl.yaml": {Data: []byte(reading(".env"))}}}, nil)
	s.get("/charts/a.csv").fails(403, diag.SourceDenied)
}

func TestImagesAreReadAsDataIs(t *testing.T) {
	const picture = `<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>`
	outside, host := t.TempDir(), startHost(t)
	must(t, os.WriteFile(filepath.Join(outside, "secret.svg"), []byte(picture), 0o666))
	s := serve(t, server.Config{Dir: filepath.Join(outside, "charts"), AllowPost: true}, files{"icon.svg": picture, ".icon.svg": picture, "fruit.csv": fruitCSV})
	showing := func(url string) string {
		return "data: {values: [{u: " + strconv.Quote(url) + "}]}\nmark: {type: image, width: 9, height: 9}\nencoding: {url: {field: u}}"
	}
	s.post("/render", showing("icon.svg")).is(200, `href="data:image/svg+xml;base64,`)
	for _, url := range []string{"../secret.svg", filepath.Join(outside, "secret.svg"), ".icon.svg", "fruit.csv", host.URL + "/icon.svg"} {
		s.post("/render", showing(url)).is(200).lacks("base64", `href="`+url).has("Prism-Warnings", string(diag.RenderImage))
		s.post("/render?format=png", showing(url)).is(200).has("Prism-Warnings", string(diag.RenderImage))
	}
	host.wasNotAsked(t)
}

func TestTheListHasChartsBehindLinks(t *testing.T) {
	outside := t.TempDir()
	write(t, outside, files{"other/secret.vl.yaml": fruit})
	s := serve(t, server.Config{Dir: filepath.Join(outside, "charts")}, files{
		"v2/a.vl.yaml": fruit, "latest": "-> v2", "v2/up": "-> ..", "out": "-> ../other", ".old/secret.vl.yaml": fruit, "old": "-> .old",
	})
	s.get("/charts").is(200, `"v2/a"`, `"latest/a"`).lacks("secret", "up/")
}
