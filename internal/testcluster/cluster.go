// Package testcluster runs a real Kubernetes control plane, 1.9 or later, on 127.0.0.1.
package testcluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
)

// Admin is the user who may do anything.
const Admin = "admin"

const controllerManager = "system:kube-controller-manager"

// Options says what to run.
type Options struct {
	// Assets is the folder of kube-apiserver and kube-controller-manager. etcd is there too, or on PATH.
	Assets string
	// Controllers starts kube-controller-manager.
	Controllers bool
	// NoAdmission turns every admission plugin off, which leaves the server's own validation.
	NoAdmission bool
	// Users can log in, and may do what RBAC grants them.
	Users []string
	// Flags are passed to kube-apiserver after all others.
	Flags []string
}

// Cluster is a running control plane.
type Cluster struct {
	// Minor is the server's minor release: 34 for 1.34.
	Minor int
	// Dir is a scratch folder that goes with the cluster. Its tls.crt and tls.key are good for any server on 127.0.0.1.
	Dir string
	// CA is the PEM text that vouches for tls.crt.
	CA []byte

	url       string
	tokens    map[string]string
	fence     *fence
	processes []*process
}

// Start returns once the server is ready. The caller must call Stop.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "testcluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Dir: dir, tokens: map[string]string{}}
	if err := c.start(ctx, options); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, options Options) (err error) {
	if c.fence, err = newFence(ctx); err != nil {
		return err
	}
	addresses, err := FreeAddresses(ctx, 3)
	if err != nil {
		return err
	}
	server, etcd, etcdPeer := addresses[0], addresses[1], addresses[2]
	c.url = "https://" + server.String()
	if err := c.writeCredentials(options.Users); err != nil {
		return err
	}
	if err := c.startEtcd(ctx, options.Assets, etcd, etcdPeer); err != nil {
		return err
	}
	if err := c.startAPIServer(ctx, options, server, etcd); err != nil {
		return err
	}
	if options.Controllers {
		return c.startControllers(ctx, options.Assets)
	}
	return nil
}

// Stop ends every process of the cluster, and removes its files.
func (c *Cluster) Stop() error {
	for _, p := range slices.Backward(c.processes) {
		p.stop()
	}
	c.processes = nil
	if c.fence != nil {
		c.fence.close()
	}
	return os.RemoveAll(c.Dir)
}

// Config is what client-go needs to act as the user.
func (c *Cluster) Config(user string) *rest.Config {
	return &rest.Config{
		Host:            c.url,
		BearerToken:     c.tokens[user],
		TLSClientConfig: rest.TLSClientConfig{CAData: c.CA},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
}

// Kubeconfig is the path of a file that logs in as the user.
func (c *Cluster) Kubeconfig(user string) string {
	return c.file(strings.ReplaceAll(user, ":", "-") + ".kubeconfig")
}

func (c *Cluster) file(name string) string {
	return filepath.Join(c.Dir, name)
}

func (c *Cluster) writeCredentials(users []string) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	if err != nil {
		return err
	}
	c.CA = certificate

	var tokens strings.Builder
	for _, user := range append([]string{Admin, controllerManager}, users...) {
		c.tokens[user] = rand.Text()
		group := "testers"
		if user == Admin {
			group = "system:masters"
		}
		fmt.Fprintf(&tokens, "%s,%s,%[2]s,%s\n", c.tokens[user], user, group)

		const name = "testcluster"
		err := clientcmd.WriteToFile(clientcmdapi.Config{
			Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: c.url, CertificateAuthorityData: c.CA}},
			AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: c.tokens[user]}},
			Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
			CurrentContext: name,
		}, c.Kubeconfig(user))
		if err != nil {
			return err
		}
	}
	return errors.Join(
		os.WriteFile(c.file("tls.crt"), certificate, 0o600),
		os.WriteFile(c.file("tls.key"), key, 0o600),
		os.WriteFile(c.file("tokens.csv"), []byte(tokens.String()), 0o600),
	)
}

// awaitPaths waits until the server answers a GET of each path with 200.
func (c *Cluster) awaitPaths(ctx context.Context, paths ...string) error {
	client, err := rest.HTTPClientFor(c.Config(Admin))
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := c.Await(ctx, func() error { return get(ctx, client, c.url+path) }); err != nil {
			return err
		}
	}
	return nil
}

func get(ctx context.Context, client *http.Client, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s", url, response.Status)
	}
	return errors.Join(err, response.Body.Close())
}

// FreeAddresses gives distinct ports of 127.0.0.1 that were free a moment ago.
func FreeAddresses(ctx context.Context, count int) ([]*net.TCPAddr, error) {
	if count == 0 {
		return nil, nil
	}
	listener, err := listen(ctx)
	if err != nil {
		return nil, err
	}
	others, err := FreeAddresses(ctx, count-1) // while this port is still taken
	address, _ := listener.Addr().(*net.TCPAddr)
	return append(others, address), errors.Join(err, listener.Close())
}
