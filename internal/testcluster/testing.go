package testcluster

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The environment variables that name the folders of binaries.
const (
	Current = "KUBEBUILDER_ASSETS"      // Kubernetes 1.34
	Old     = "KUBEBUILDER_ASSETS_1_21" // the last release with the beta APIs that 1.22 removed
)

// ForTest starts a cluster that stops with the test, from the folder that the variable names.
// It skips the test where the variable is not set.
func ForTest(t testing.TB, variable string, options Options) *Cluster {
	t.Helper()
	if options.Assets = os.Getenv(variable); options.Assets == "" {
		t.Skipf("skipped: set %s to a folder with etcd, kube-apiserver and kube-controller-manager", variable)
	}
	cluster, err := Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := cluster.Stop(); err != nil {
			t.Error(err)
		}
	})
	return cluster
}

// Tool gives the path of a program on PATH, and skips the test where there is none.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("skipped: %s is not on PATH", name)
	}
	return path
}

// Try runs a client such as kubectl or helm as Admin, and returns all that it printed.
func (c *Cluster) Try(t testing.TB, input, tool string, args ...string) (string, error) {
	t.Helper()
	command := c.command(t.Context(), []string{"KUBECONFIG=" + c.Kubeconfig(Admin)}, Tool(t, tool), args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", tool, strings.Join(args, " "), err, output)
	}
	return string(output), err
}

// Run is Try for a command that must succeed.
func (c *Cluster) Run(t testing.TB, input, tool string, args ...string) string {
	t.Helper()
	output, err := c.Try(t, input, tool, args...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// Eventually is Await for a condition that must come true.
func (c *Cluster) Eventually(t testing.TB, check func() error) {
	t.Helper()
	if err := c.Await(t.Context(), check); err != nil {
		t.Fatal(err)
	}
}
