package main

import (
	"bytes"
	"cmp"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const command = "./cmd/prism"

// platform is a target of the go command.
type platform struct{ os, arch string }

func (p platform) String() string { return p.os + "/" + p.arch }

// parsePlatforms reads a list such as "linux/amd64 darwin/arm64". An empty one stands for all.
func parsePlatforms(list string) (platforms []platform, _ error) {
	names := strings.Fields(cmp.Or(strings.TrimSpace(list), allPlatforms))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !slices.Contains(strings.Fields(allPlatforms), name) {
			return nil, fmt.Errorf("the platform %q is not one of %s", name, allPlatforms)
		}
		system, arch, _ := strings.Cut(name, "/")
		platforms = append(platforms, platform{system, arch})
	}
	return platforms, nil
}

// run returns the output of a go command. The caller's own flags, workspace and processor level do not reach it.
func (p platform) run(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0", "CGO_ENABLED=0", "GOFLAGS=-trimpath", "GOWORK=off")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return out, nil
}

// build returns the static, stripped command and its version. Given none, that is the commit's tag or pseudo-version.
func (p platform) build(version string) (file, string, error) {
	folder, err := os.MkdirTemp("", "prism-dist-*")
	if err != nil {
		return file{}, "", err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // the release does not depend on it
	program := file{name: "prism", mode: 0o755}
	if p.os == "windows" {
		program.name += ".exe"
	}
	path := filepath.Join(folder, program.name)
	if _, err := p.run("build", "-ldflags", "-s -w -X main.releaseVersion="+version, "-o", path, command); err != nil {
		return file{}, "", err
	}
	if program.data, err = os.ReadFile(path); err != nil || version != "" {
		return program, version, err
	}
	info, err := buildinfo.Read(bytes.NewReader(program.data))
	if err != nil {
		return file{}, "", err
	}
	if !strings.HasPrefix(info.Main.Version, "v") {
		return file{}, "", errors.New("there is no git repository to take the version from; give one, as in make dist VERSION=v1.0.0")
	}
	return program, info.Main.Version, nil
}

// linked returns Go itself and the other modules that the command imports, each with the folders of its imported packages.
func (p platform) linked() ([]module, error) {
	env, err := p.run("env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	goVersion, goRoot, _ := strings.Cut(strings.TrimSpace(string(env)), "\n")
	modules := []module{{Path: "Go", Version: goVersion, Dir: goRoot}}

	list, err := p.run("list", "-deps", "-json=Dir,Module", command)
	if err != nil {
		return nil, err
	}
	for in := json.NewDecoder(bytes.NewReader(list)); in.More(); {
		var pkg struct {
			Dir    string
			Module *module // nil in the standard library
		}
		if err := in.Decode(&pkg); err != nil {
			return nil, err
		}
		i := 0
		if pkg.Module != nil {
			if i = slices.IndexFunc(modules, func(m module) bool { return m.Path == pkg.Module.Path }); i < 0 {
				i, modules = len(modules), append(modules, *pkg.Module)
			}
		}
		modules[i].packages = append(modules[i].packages, pkg.Dir)
	}
	slices.SortFunc(modules[1:], func(a, b module) int { return strings.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(modules, func(m module) bool { return m.Main }), nil
}
