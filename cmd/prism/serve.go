package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/limits"
	"github.com/prism/prism/server"
	"github.com/prism/prism/source"
)

// tokenVariable holds the server's token. A flag would show it to everyone who can list processes.
const tokenVariable = "PRISM_TOKEN"

type serveFlags struct {
	chartFlags
	server.Config
	listen, cache string
	verbose       bool
	noAlerts      bool
}

// signIn reports whether clients must prove who they are.
func (f *serveFlags) signIn() bool { return f.Token != "" }

func (a *app) serveCommand() *cobra.Command {
	f := &serveFlags{}
	cmd := &cobra.Command{
		Use:   "serve DIR",
		Short: "Serve a folder of charts",
		Long: `Serve shows each NAME.vl.json or NAME.vl.yaml in a folder on a page that follows their changes, and at
/charts/NAME.svg, .png, .pdf, .csv and .json. Specs read only inside the folder, the catalog's tables, and the hosts allowed.
It also runs the catalog's alerts.

If ` + tokenVariable + ` is set, each request must have it as a bearer token. That is required on any address but loopback.`,
		Example: `  prism serve charts
  curl 'localhost:7070/charts/sales.png?width=800&theme=dark&p.region=EU' -o sales.png
  ` + tokenVariable + `=$(cat token) prism serve charts --listen :7070 --hostname charts.example.com`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("serve needs one folder of specs, such as \".\"")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			f.Dir, f.Token = args[0], strings.TrimSpace(os.Getenv(tokenVariable))
			return a.serve(cmd.Context(), f)
		},
	}
	f.registerServer(cmd.Flags())
	return cmd
}

func (f *serveFlags) registerServer(flags *pflag.FlagSet) {
	flags.StringVar(&f.listen, "listen", "127.0.0.1:7070", "listen at `HOST:PORT`; port 0 picks a free one")
	flags.StringArrayVar(&f.Hostnames, "hostname", nil, "also answer requests for this `name`, besides localhost and IP addresses (repeatable)")
	flags.StringArrayVar(&f.AllowOrigins, "allow-origin", nil, "let scripts on this `site` call the server, such as https://app.example.com (repeatable)")
	flags.StringArrayVar(&f.AllowHosts, "allow-host", nil, "let specs read from this `host`: NAME[:PORT], *.DOMAIN or s3://BUCKET (repeatable)")
	flags.BoolVar(&f.AllowPost, "allow-post", false, "draw specs that are posted to /render")
	flags.DurationVar(&f.Timeout, "timeout", 30*time.Second, "give up a chart after this `time`")
	flags.IntVar(&f.Concurrency, "concurrency", 0, "draw at most this many charts at once (default: twice the cores)")
	flags.DurationVar(&f.Wait, "wait", 2*time.Second, "answer 503 to a request that has queued for this `time`")
	flags.StringVar(&f.cache, "cache", "256MiB", "keep this `amount` of tables and charts between requests, or 0 for none")
	flags.DurationVar(&f.Poll, "poll", time.Second, "look for changes to an open page's charts at this `interval`")
	flags.BoolVar(&f.noAlerts, "no-alerts", false, "leave the catalog's alerts to other servers")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "log each request")
	// Parameters, data and the time belong to one chart, and not to a folder of them.
	common := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.register(common)
	for name := range strings.FieldsSeq("theme config timezone locale font limit seed threads strict offline") {
		flags.AddFlag(common.Lookup(name))
	}
}

func (a *app) serve(ctx context.Context, f *serveFlags) error {
	address, err := f.settle()
	if err != nil {
		return err
	}
	s, err := a.session(&f.chartFlags)
	if s == nil {
		return err
	}
	cfg, err := s.serverConfig(f)
	if err != nil {
		return err
	}
	held := serverHolds(cfg)
	holdHeap(held)
	defer spareHeap(held)()
	charts, err := server.New(cfg)
	if !a.report(nil, err) {
		return nil
	}
	defer charts.Close() //nolint:errcheck // its folder was only read
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		a.report(nil, diag.Errorf(diag.ServerSetup, "", "cannot listen at %s: %v", f.listen, errors.Unwrap(err)).WithHint("choose another address with --listen HOST:PORT"))
		return nil
	}
	if a.style != "json" {
		_, _ = fmt.Fprintf(a.stderr, "serving %s at %s\n", f.Dir, pageURL(listener.Addr())) // there is nowhere to report a failure
	}
	defer s.serveAlerts(ctx, charts, f, cfg)()
	a.report(nil, diag.From(charts.Serve(ctx, listener), diag.ServerSetup, "").Err())
	a.stopped = true
	return nil
}

// settle checks the flags, and returns the address to listen at.
func (f *serveFlags) settle() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", f.listen)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--listen needs HOST:PORT, such as 127.0.0.1:7070: %w", err)
	case !address.IP.IsLoopback() && !f.signIn():
		return nil, fmt.Errorf("other machines can reach %q, so set %s to a secret that clients must send", f.listen, tokenVariable)
	case f.Timeout <= 0 || f.Wait <= 0 || f.Poll <= 0 || f.Concurrency < 0:
		return nil, errors.New("--timeout, --wait, --poll and --concurrency must be above zero")
	case f.offline && len(f.AllowHosts) > 0:
		return nil, errors.New("--offline cannot have --allow-host")
	}
	if host, _, _ := net.SplitHostPort(f.listen); host != "" && !strings.Contains(host, ":") {
		f.Hostnames = append(f.Hostnames, host)
	}
	amount := limits.Limits{Memory: -1}
	if f.cache != "0" && amount.Set(limits.Memory, f.cache) != nil {
		return nil, fmt.Errorf("--cache needs an amount such as 512MiB, or 0, not %q", f.cache)
	}
	f.Cache = amount.Memory
	// The catalogs get the server's tighter limits too.
	for _, name := range limits.Names() {
		f.limits = append([]string{fmt.Sprintf("%s=%d", name, limits.Tight().Get(name))}, f.limits...)
	}
	return address, nil
}

func (s *session) serverConfig(f *serveFlags) (server.Config, error) {
	cfg, level := f.Config, slog.LevelInfo
	if f.verbose {
		level = slog.LevelDebug
	}
	cfg.EngineOptions, cfg.Options, cfg.Limits = s.setup, s.options, s.limits
	cfg.Stores = map[string]source.Store{"s3": s3Store(), "s3a": s3Store()}
	cfg.Logger = slog.New(slog.NewTextHandler(s.stderr, &slog.HandlerOptions{Level: level}))
	places, err := s.places(f.offline, s.limits)
	for _, p := range places {
		cfg.Private = append(cfg.Private, p.ownFiles(f.Dir)...)
	}
	return cfg, err
}

// ownFiles returns where a catalog keeps its files. Read as plain files, they would give up deleted rows and whatever else it holds.
func (p place) ownFiles(served string) (files []string) {
	if p.store != "" {
		files = append(files, p.store)
	}
	warehouse, isPaimon := strings.CutPrefix(p.where, paimonPrefix)
	switch {
	case isPaimon:
		files = append(files, warehouse)
	case schemeOf(p.where) != "":
	case contains(p.where, served):
		files = append(files, filepath.Join(p.where, "catalog.db"), filepath.Join(p.where, "store"))
	default:
		files = append(files, p.where)
	}
	return files
}

// contains reports whether a path is a folder, or is inside it.
func contains(folder, path string) bool {
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	inside, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(inside)
}

// pageURL returns an address of the page that works on this machine.
func pageURL(at net.Addr) string {
	if tcp, ok := at.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/, and on every other address", tcp.Port)
	}
	return "http://" + at.String() + "/"
}
