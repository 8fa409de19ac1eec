package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The fakes here show faults that a real server cannot be made to show on demand.

var widgets = resource{"example.com/v1", metav1.APIResource{Name: "widgets", Kind: "Widget"}}

func kubeconfigFor(t *testing.T, url string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	text := fmt.Sprintf(`{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}],
		"clusters": [{"name": "c", "cluster": {"server": %q}}]}`, url)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// fake connects to a server that knows its version, and leaves all else to the handler.
func fake(t *testing.T, handler http.HandlerFunc) *Cluster {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.Method != http.MethodGet {
			t.Errorf("%s %s", r.Method, r.URL)
		}
		if r.URL.Path == "/version" {
			fmt.Fprint(w, `{"gitVersion": "v1.34.0"}`)
		} else {
			handler(w, r)
		}
	}))
	t.Cleanup(server.Close)
	c, err := Connect(t.Context(), Options{Kubeconfig: kubeconfigFor(t, server.URL)})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func refuse(w http.ResponseWriter, code int32, reason metav1.StatusReason, token string) {
	w.WriteHeader(int(code))
	_ = json.NewEncoder(w).Encode(metav1.Status{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, ListMeta: metav1.ListMeta{Continue: token},
		Status: metav1.StatusFailure, Code: code, Reason: reason, Message: "refused",
	})
}

// servePage answers with two of the widgets w0 to w5. The token is the number of the first.
func servePage(w http.ResponseWriter, token string) {
	first, _ := strconv.Atoi(token)
	next := ""
	if first < 4 {
		next = strconv.Itoa(first + 2)
	}
	fmt.Fprintf(w, `{"metadata": {"continue": %q}, "items": [{"metadata": {"name": "w%d"}}, {"metadata": {"name": "w%d"}}]}`, next, first, first+1)
}

func listNames(t *testing.T, c *Cluster) (names []string, err error) {
	t.Helper()
	for page, err := range c.pages(t.Context(), widgets, "", nil) {
		if err != nil {
			return names, err
		}
		for _, o := range page {
			names = append(names, o.GetName())
		}
	}
	return names, nil
}

func TestAListSurvivesAnExpiredToken(t *testing.T) {
	for name, offered := range map[string]string{"the server offers another": "04", "the list starts over": ""} {
		t.Run(name, func(t *testing.T) {
			expired := false
			c := fake(t, func(w http.ResponseWriter, r *http.Request) {
				if r.FormValue("limit") == "" {
					t.Error("a list has no limit")
				}
				if r.FormValue("continue") == "4" && !expired {
					expired = true
					refuse(w, http.StatusGone, metav1.StatusReasonExpired, offered)
					return
				}
				servePage(w, r.FormValue("continue"))
			})
			names, err := listNames(t, c)
			if want := []string{"w0", "w1", "w2", "w3", "w4", "w5"}; err != nil || !expired || !slices.Equal(names, want) {
				t.Errorf("got %v, %v; want %v", names, err, want)
			}
		})
	}
}

func TestAListThatCannotAdvanceEnds(t *testing.T) {
	for name, second := range map[string]func(http.ResponseWriter){
		"every token expires": func(w http.ResponseWriter) { refuse(w, http.StatusGone, metav1.StatusReasonExpired, "") },
		"the token repeats":   func(w http.ResponseWriter) { servePage(w, "") },
	} {
		t.Run(name, func(t *testing.T) {
			c := fake(t, func(w http.ResponseWriter, r *http.Request) {
				if r.FormValue("continue") == "" {
					servePage(w, "")
				} else {
					second(w)
				}
			})
			if names, err := listNames(t, c); err == nil || len(names) != 2 {
				t.Errorf("got %v, %v", names, err)
			}
		})
	}
}

func TestABusyServerIsGivenLongerAndLongerPauses(t *testing.T) {
	requests := 0
	c := fake(t, func(w http.ResponseWriter, _ *http.Request) {
		if requests++; requests == 3 {
			w.Header().Set("Retry-After", "7")
		}
		if requests > 3 {
			servePage(w, "4")
		} else {
			http.Error(w, "Too many requests, please try again later.", http.StatusTooManyRequests)
		}
	})
	var pauses []time.Duration
	c.sleep = func(_ context.Context, pause time.Duration) { pauses = append(pauses, pause) }
	names, err := listNames(t, c)
	if want := []time.Duration{firstBackoff, 2 * firstBackoff, 7 * time.Second}; err != nil || len(names) != 2 || !slices.Equal(pauses, want) {
		t.Errorf("got %v, %v after %v; want pauses of %v", names, err, pauses, want)
	}
}

func TestAServerThatStaysBusyIsGivenUpOn(t *testing.T) {
	c := fake(t, func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusTooManyRequests, metav1.StatusReasonTooManyRequests, "")
	})
	pauses := 0
	c.sleep = func(context.Context, time.Duration) { pauses++ }
	if _, err := listNames(t, c); err == nil || pauses != attempts-1 {
		t.Errorf("got %v after %d pauses", err, pauses)
	}
}

func TestAGroupThatHangsIsBrokenAndTheRestGoesOn(t *testing.T) {
	c := fake(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/apis":
			fmt.Fprint(w, `{"groups": [{"name": "slow.example.com", "versions": [{"groupVersion": "slow.example.com/v1"}]}]}`)
		case "/api/v1":
			fmt.Fprint(w, `{"resources": [{"name": "pods", "kind": "Pod", "verbs": ["list"]}]}`)
		default:
			<-r.Context().Done()
		}
	})
	c.timeout = time.Second
	versions, err := c.discover(t.Context())
	if err != nil || len(versions) != 2 || versions[1].broken == "" || len(listable(versions)) != 1 {
		t.Errorf("got %+v, %v", versions, err)
	}
}

func TestLostCredentialsEndTheScan(t *testing.T) {
	c := fake(t, func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusUnauthorized, metav1.StatusReasonUnauthorized, "")
	})
	_, failure := listNames(t, c)
	if _, err := c.uncheckedReason(t.Context(), failure); err == nil || !strings.Contains(err.Error(), "refuses the credentials") {
		t.Errorf("got %v", err)
	}
}

func TestConnectNamesTheCause(t *testing.T) {
	serve := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return kubeconfigFor(t, server.URL)
	}
	silent := serve(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	other := serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") })
	for want, options := range map[string]Options{
		"cannot reach the cluster at http://127.0.0.1": {Kubeconfig: silent, Timeout: 50 * time.Millisecond},
		"is not the JSON expected":                     {Kubeconfig: other},
		`"staging" does not exist`:                     {Kubeconfig: other, Context: "staging"},
		"missing.yaml":                                 {Kubeconfig: filepath.Join(t.TempDir(), "missing.yaml")},
	} {
		if _, err := Connect(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
