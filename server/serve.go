package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prism/prism/internal/guard"
)

// Serve answers requests on a listener until ctx ends, and then waits for those under way. It closes the listener.
// It refuses any address but a loopback one, unless the server has a token or a hook.
//
// A program with an [http.Server] of its own need not call it: event streams end when that server shuts down.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	if at, ok := l.Addr().(*net.TCPAddr); ok && !at.IP.IsLoopback() && s.cfg.Token == "" && s.cfg.Hook == nil {
		_ = l.Close() // nothing was accepted
		return badSetup("other machines can reach %s, so the server needs a token", at).WithHint("set Config.Token, or listen on loopback")
	}
	web := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(s.cfg.Logger.Handler(), slog.LevelError),
	}
	s.shutdownOf(web)
	failed := make(chan error, 1)
	guard.Go(func() error { return web.Serve(l) }, func(err error) { failed <- err })
	select {
	case err := <-failed:
		_ = web.Close() // the listener's error says more
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.cfg.Wait+s.cfg.Timeout+time.Second)
	defer cancel()
	err := web.Shutdown(grace)
	if <-failed; err != nil {
		return web.Close() // only clients that do not read or write are left
	}
	return nil
}

// shutdownOf returns a context that ends when the HTTP server, which may be nil, starts to shut down, or this one is closed.
// Shutdown waits for every request and cancels none, so without this it would wait for an event stream for ever.
func (s *Server) shutdownOf(web *http.Server) context.Context {
	if web == nil {
		return s.closed
	}
	if known, ok := s.shutdowns.Load(web); ok {
		return known.(context.Context)
	}
	ctx, cancel := context.WithCancel(s.closed)
	web.RegisterOnShutdown(cancel)
	s.shutdowns.Store(web, ctx)
	return ctx
}

func httpServerOf(r *http.Request) *http.Server {
	web, _ := r.Context().Value(http.ServerContextKey).(*http.Server)
	return web
}
