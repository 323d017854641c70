package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/server"
)

// tokenVariable holds the server's token. A flag would show it to everyone who can list processes.
const tokenVariable = "PRISM_TOKEN"

type serveFlags struct {
	chartFlags
	server.Config
	listen            string
	verbose, noAlerts bool
}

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
		RunE: func(cmd *cobra.Command, args []string) error {
			a.progress.End()
			address, err := f.address()
			if err != nil {
				return err
			}
			f.Dir = args[0]
			return a.withServer(f, func(s *served) { s.serve(cmd.Context(), f, address) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:7070", "listen at `HOST:PORT`; port 0 picks a free one")
	flags.StringArrayVar(&f.Hostnames, "hostname", nil, "also answer requests for this `NAME`, besides localhost and IP addresses (repeatable)")
	flags.StringArrayVar(&f.AllowOrigins, "allow-origin", nil, "let scripts from this `ORIGIN` call the server, such as https://app.example.com (repeatable)")
	flags.BoolVar(&f.AllowPost, "allow-post", false, "draw specs that are posted to /render")
	aCount.define(flags, &f.Concurrency, "concurrency", "0", "draw at most `N` charts at once (default twice the cores)")
	aDuration.define(flags, &f.Wait, "wait", "2s", "answer 503 to a request that has queued for this `DURATION`")
	orNone(aSize).define(flags, &f.CacheBytes, "cache", "256MiB", "keep tables and charts of this `SIZE` in all between requests, or 0 for none")
	aDuration.define(flags, &f.Poll, "poll", "1s", "look for changes to an open page's charts once in each `DURATION`")
	flags.BoolVar(&f.noAlerts, "no-alerts", false, "leave the catalog's alerts to other servers")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "log each request")
	f.registerShared(flags)
	a.registerCatalogs(flags)
	return cmd
}

// registerShared adds the flags that say how specs are run, which alert run has too.
func (f *serveFlags) registerShared(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.AllowHosts, "allow-host", nil, "let specs read from this `HOST`: NAME[:PORT], *.DOMAIN or s3://BUCKET (repeatable)")
	aDuration.define(flags, &f.Timeout, "timeout", "30s", "give up a chart after this `DURATION`")
	f.register(flags, "param", "data", "now") // they belong to one chart, and not to a folder of them
}

func serverToken() string { return strings.TrimSpace(os.Getenv(tokenVariable)) }

// address returns where to listen, and lets requests call the server by the name in --listen. Its error is one of usage.
func (f *serveFlags) address() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", f.listen)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--listen needs HOST:PORT, such as 127.0.0.1:7070: %w", err)
	case !address.IP.IsLoopback() && serverToken() == "":
		return nil, fmt.Errorf("other machines can reach %q, so set %s to a secret that clients must send", f.listen, tokenVariable)
	}
	if host, _, _ := net.SplitHostPort(f.listen); host != "" && !strings.Contains(host, ":") {
		f.Hostnames = append(f.Hostnames, host)
	}
	return address, nil
}

func (s *served) serve(ctx context.Context, f *serveFlags, address *net.TCPAddr) {
	held := serverHolds(s.cfg)
	holdHeap(held)
	defer spareHeap(held)()
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		s.report(nil, diag.Errorf(diag.ServerSetup, "", "cannot listen at %s: %v", f.listen, errors.Unwrap(err)).WithHint("choose another address with --listen HOST:PORT"))
		return
	}
	s.note("serving %s at %s", f.Dir, pageURL(listener.Addr()))
	if !hasSpecs(os.DirFS(f.Dir)) {
		s.note("there is no chart yet; name each spec NAME.vl.json or NAME.vl.yaml")
	}
	if !f.noAlerts {
		defer s.serveAlerts(ctx)()
	}
	s.report(nil, diag.From(s.server.Serve(ctx, listener), diag.ServerSetup, "").Err())
	s.stopped = true
}

// pageURL returns an address of the page that works on this machine.
func pageURL(at net.Addr) string {
	if tcp, ok := at.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/, and on every other address", tcp.Port)
	}
	return "http://" + at.String() + "/"
}

// hasSpecs reports false if a folder surely has no chart. One too large to search at once is given the benefit of the doubt.
func hasSpecs(folder fs.FS) (found bool) {
	left := 1000
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error { // the server reports what it cannot read
		if left--; err != nil || left == 0 || entry.Type() == fs.ModeSymlink || strings.Contains(entry.Name(), ".vl.") {
			found = true
			return fs.SkipAll
		}
		if name != "." && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
	return found
}
