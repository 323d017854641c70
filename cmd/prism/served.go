package main

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/server"
	"github.com/prism/prism/source"
)

// served is a session whose specs read only what a server lets them.
type served struct {
	*session
	cfg    server.Config
	server *server.Server
}

// withServer makes the server that the flags ask for, and closes it after use. Its error is one of usage.
func (a *app) withServer(f *serveFlags, use func(*served)) error {
	if a.offline && len(f.AllowHosts) > 0 {
		return errors.New("--offline cannot have --allow-host")
	}
	f.base = limits.Tight() // for the catalogs too
	s, err := a.session(&f.chartFlags)
	if s == nil {
		return err
	}
	cfg, err := s.serverConfig(f)
	if err != nil {
		return err
	}
	if charts, err := server.New(cfg); a.report(nil, err) {
		defer charts.Close() //nolint:errcheck // its folder was only read
		use(&served{s, cfg, charts})
	}
	return nil
}

func (s *session) serverConfig(f *serveFlags) (server.Config, error) {
	cfg, level := f.Config, slog.LevelInfo
	if f.verbose {
		level = slog.LevelDebug
	}
	if cfg.Dir == "" {
		cfg.FS = noFolder{}
	}
	cfg.Token, cfg.EngineOptions, cfg.Options, cfg.Limits, cfg.Stores = serverToken(), s.setup, s.options, s.limits, stores()
	// The server has its own stores for files and for the web.
	maps.DeleteFunc(cfg.Stores, func(scheme string, store source.Store) bool { return scheme == "" || store == webStore() })
	cfg.Logger = slog.New(slog.NewTextHandler(s.stderr, &slog.HandlerOptions{Level: level}))
	places, err := s.places(s.limits)
	for _, p := range places {
		cfg.Private = append(cfg.Private, p.ownFiles(f.Dir)...)
	}
	return cfg, err
}

// noFolder stands in for the folder that alert run was not given. Reading the working folder instead could send out whatever is in it.
type noFolder struct{}

func (noFolder) Open(name string) (fs.File, error) {
	return nil, diag.Errorf(diag.SourceDenied, "", "%q cannot be read, because the alert has no folder to read from", name).
		WithHint("give --dir the folder that prism serve is given").WithCause(fs.ErrPermission)
}
