package testcluster

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
)

func (c *Cluster) startEtcd(ctx context.Context, assets string, client, peer *net.TCPAddr) error {
	program, err := findProgram(assets, "etcd")
	if err != nil {
		return err
	}
	clientURL, peerURL := "http://"+client.String(), "http://"+peer.String()
	err = c.Spawn(ctx, nil, program,
		"--data-dir="+c.file("etcd"),
		"--listen-client-urls="+clientURL, "--advertise-client-urls="+clientURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL,
	)
	if err != nil {
		return err
	}
	return c.Await(ctx, func() error { return get(ctx, http.DefaultClient, clientURL+"/health") })
}

func (c *Cluster) startAPIServer(ctx context.Context, options Options, address, etcd *net.TCPAddr) error {
	program := filepath.Join(options.Assets, "kube-apiserver")
	version, err := c.command(ctx, nil, program, "--version").Output()
	if err != nil {
		return fmt.Errorf("%s --version: %w", program, err)
	}
	if _, err := fmt.Sscanf(string(version), "Kubernetes v1.%d", &c.Minor); err != nil {
		return fmt.Errorf("%s --version printed %q: %w", program, version, err)
	}

	flags := []string{
		"--etcd-servers=http://" + etcd.String(),
		"--bind-address=" + loopback, "--secure-port=" + strconv.Itoa(address.Port),
		// Endpoints may not hold a loopback address, so the server must not publish its own.
		"--advertise-address=" + loopback, "--endpoint-reconciler-type=none",
		"--cert-dir=" + c.Dir, "--tls-cert-file=" + c.file("tls.crt"), "--tls-private-key-file=" + c.file("tls.key"),
		"--token-auth-file=" + c.file("tokens.csv"), "--authorization-mode=RBAC",
		"--service-account-key-file=" + c.file("tls.key"),
		"--service-cluster-ip-range=10.96.0.0/16", "--allow-privileged=true",
	}
	if c.Minor < 20 {
		flags = append(flags, "--insecure-port=0")
	} else {
		flags = append(flags, "--service-account-signing-key-file="+c.file("tls.key"), "--service-account-issuer="+c.url)
	}
	if options.NoAdmission {
		flags = append(flags, "--admission-control=AlwaysAdmit")
	}
	if err := c.Spawn(ctx, nil, program, append(flags, options.Flags...)...); err != nil {
		return err
	}
	// Not the namespace itself: from 1.31 a server without admission plugins sometimes never makes it, and does not need it.
	return c.awaitPaths(ctx, "/healthz", "/api/v1/namespaces/default/services/kubernetes")
}

func (c *Cluster) startControllers(ctx context.Context, assets string) error {
	flags := []string{
		"--kubeconfig=" + c.Kubeconfig(controllerManager), "--leader-elect=false", "--use-service-account-credentials=true",
		"--service-account-private-key-file=" + c.file("tls.key"), "--root-ca-file=" + c.file("tls.crt"),
		"--flex-volume-plugin-dir=" + c.file("volume-plugins"),
	}
	switch {
	case c.Minor < 10: // port 0 means any port here
		flags = append(flags, "--address="+loopback, "--port=0")
	case c.Minor < 24:
		flags = append(flags, "--port=0", "--secure-port=0")
	default:
		flags = append(flags, "--secure-port=0")
	}
	if err := c.Spawn(ctx, nil, filepath.Join(assets, "kube-controller-manager"), flags...); err != nil {
		return err
	}
	return c.awaitPaths(ctx, "/api/v1/namespaces/default/serviceaccounts/default")
}

func findProgram(assets, name string) (string, error) {
	if path, err := exec.LookPath(filepath.Join(assets, name)); err == nil {
		return path, nil
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is neither in %s nor on PATH", name, assets)
	}
	return path, nil
}
