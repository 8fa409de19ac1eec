package testcluster

import (
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
)

func TestUsersHaveOnlyTheRightsGranted(t *testing.T) {
	cluster := ForTest(t, Current, Options{Users: []string{"guest"}})
	for user, allowed := range map[string]bool{Admin: true, "guest": false} {
		client, err := rest.HTTPClientFor(cluster.Config(user))
		if err != nil {
			t.Fatal(err)
		}
		if err := get(t.Context(), client, cluster.url+"/api/v1/secrets"); (err == nil) != allowed {
			t.Errorf("%s lists Secrets: %v", user, err)
		}
	}
	if hosts := cluster.Fenced(); len(hosts) > 0 {
		t.Errorf("the cluster asked for %v", hosts)
	}
}

func TestFenceRefusesAndRemembers(t *testing.T) {
	fence, err := newFence(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer fence.close()
	if err := get(t.Context(), http.DefaultClient, fence.server.URL); err == nil {
		t.Error("the fence let a request through")
	}
	if got, want := (&Cluster{fence: fence}).Fenced(), []string{fence.server.Listener.Addr().String()}; !slices.Equal(got, want) {
		t.Errorf("Fenced() = %v, want %v", got, want)
	}
}

func TestStartNamesWhatIsMissingAndLeavesNothing(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	t.Setenv("PATH", "")
	_, err := Start(t.Context(), Options{Assets: scratch})
	if err == nil || !strings.Contains(err.Error(), "etcd is neither in") {
		t.Errorf("Start() = %v", err)
	}
	if left, err := os.ReadDir(scratch); len(left) > 0 || err != nil {
		t.Error(errors.Join(errors.New("files were left"), err))
	}
}
