package calendar

import (
	"archive/zip"
	_ "embed" // for the zone database
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/prism/prism/diag"
)

// tzdata is release 2025c of the IANA time zone database, which is in the public domain.
// To update it, copy lib/time/zoneinfo.zip from a Go release.
//
//go:embed zoneinfo.zip
var tzdata string

var (
	database = sync.OnceValues(func() (*zip.Reader, error) {
		return zip.NewReader(strings.NewReader(tzdata), int64(len(tzdata)))
	})
	// loaded maps lower-case names to zones, so the database bounds its size.
	loaded sync.Map
)

// LoadZone returns an IANA zone, whatever the case of its name, or one at a fixed
// offset such as "+05:30". The empty name is UTC.
func LoadZone(name string) (*Zone, error) {
	key := strings.ToLower(name)
	switch key {
	case "", "utc", "etc/utc", "z":
		return UTC, nil
	}
	if offset, ok := isoOffset(name); ok {
		return &Zone{name: name, spans: []span{{offset: offset}}}, nil
	}
	if z, ok := loaded.Load(key); ok {
		return z.(*Zone), nil
	}
	db, err := database()
	if err != nil {
		return nil, fmt.Errorf("opening the time zone database: %w", err)
	}
	for _, f := range db.File {
		if !strings.EqualFold(f.Name, name) {
			continue
		}
		data, err := fs.ReadFile(db, f.Name)
		if err != nil {
			return nil, fmt.Errorf("reading time zone %s: %w", f.Name, err)
		}
		loc, err := time.LoadLocationFromTZData(f.Name, data)
		if err != nil {
			return nil, fmt.Errorf("reading time zone %s: %w", f.Name, err)
		}
		z, _ := loaded.LoadOrStore(strings.ToLower(f.Name), tabulate(f.Name, loc))
		return z.(*Zone), nil
	}
	if near := nearestZone(name, db.File); near != "" {
		return nil, fmt.Errorf("unknown time zone %q; did you mean %q?", name, near)
	}
	return nil, fmt.Errorf("unknown time zone %q; use an IANA name such as \"Europe/Berlin\"", name)
}

// nearestZone goes by the city first, since people often omit or mistake the region.
func nearestZone(name string, files []*zip.File) string {
	city := func(s string) string { return s[strings.LastIndexByte(s, '/')+1:] }
	names, cities := make([]string, len(files)), make([]string, len(files))
	for i, f := range files {
		names[i], cities[i] = f.Name, city(f.Name)
	}
	near, _ := diag.Nearest(name, names)
	nearCity, ok := diag.Nearest(city(name), cities)
	if !ok || city(near) == nearCity {
		return near
	}
	for i, c := range cities {
		if c == nearCity {
			return names[i]
		}
	}
	return near
}
