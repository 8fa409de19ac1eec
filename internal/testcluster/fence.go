package testcluster

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

const loopback = "127.0.0.1"

// fence is an HTTP proxy that refuses everything. Manifests name webhooks on any host, and a server calls them.
// Go sends all but loopback requests to the proxy of the environment, so those calls end here, with no DNS query.
type fence struct {
	server *httptest.Server

	mu    sync.Mutex
	hosts []string
}

func listen(ctx context.Context) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", loopback+":0")
}

func newFence(ctx context.Context) (*fence, error) {
	listener, err := listen(ctx)
	if err != nil {
		return nil, err
	}
	f := &fence{}
	f.server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: f, ReadHeaderTimeout: patience}}
	f.server.Start()
	return f, nil
}

func (f *fence) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Contains(f.hosts, r.Host) {
		f.hosts = append(f.hosts, r.Host)
	}
	http.Error(w, "the test cluster reaches only "+loopback, http.StatusForbidden)
}

func (f *fence) environment() []string {
	return []string{"HTTP_PROXY=" + f.server.URL, "HTTPS_PROXY=" + f.server.URL}
}

func (f *fence) close() {
	f.server.Close()
}

// Fenced lists the hosts other than 127.0.0.1 that the cluster's processes asked for, and were refused.
func (c *Cluster) Fenced() []string {
	c.fence.mu.Lock()
	defer c.fence.mu.Unlock()
	return slices.Clone(c.fence.hosts)
}
