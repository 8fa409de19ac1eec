// Package cluster reads a live cluster: what people applied to it, and what it serves. It sends only GET requests.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/version"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // kubectl has this provider built in
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
)

// DefaultTimeout bounds one request.
const DefaultTimeout = 30 * time.Second

const (
	firstBackoff   = 250 * time.Millisecond
	longestBackoff = 30 * time.Second
	// attempts bounds how often one request is sent to a server that is too busy, and how often one list starts over.
	attempts = 8
)

// Options says how to reach the cluster. What is empty follows kubectl's conventions.
type Options struct {
	Kubeconfig, Context string
	Timeout             time.Duration
}

// Cluster is a server that has answered.
type Cluster struct {
	// Version is what the server says of itself, such as "v1.29.4-eks-036c24b", or the older release that it emulates.
	Version string

	host    string
	client  rest.Interface
	timeout time.Duration
	sleep   func(context.Context, time.Duration)
}

// Connect finds the cluster, and asks for its version.
func Connect(ctx context.Context, options Options) (*Cluster, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = options.Kubeconfig, nil // a migration would write in the user's home
	overrides := &clientcmd.ConfigOverrides{CurrentContext: options.Context}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured: set KUBECONFIG, or pass --kubeconfig or --context")
	} else if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", secret.Error(err))
	}

	statusOnly := runtime.NewScheme()
	metav1.AddToGroupVersion(statusOnly, schema.GroupVersion{Version: "v1"})
	config.NegotiatedSerializer = serializer.NewCodecFactory(statusOnly).WithoutConversion()
	config.UserAgent, config.WarningHandler = "crdpolicy", rest.NoWarnings{}
	config.QPS = -1 // lists go one at a time, and a busy server says so
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", secret.Error(err))
	}

	c := &Cluster{host: secret.URLs(config.Host), client: client, timeout: cmp.Or(options.Timeout, DefaultTimeout), sleep: sleep}
	if c.Version, err = c.ping(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Cluster) ping(ctx context.Context) (string, error) {
	var info version.Info
	if err := c.getJSON(ctx, "/version", nil, &info); err != nil {
		return "", fmt.Errorf("cannot reach the cluster at %s: %w", c.host, err)
	}
	if info.GitVersion == "" {
		return "", fmt.Errorf("%s does not answer as Kubernetes does", c.host)
	}
	// Vendors put a "+" after the minor.
	emulated := "v" + info.EmulationMajor + "." + strings.TrimSuffix(info.EmulationMinor, "+")
	if info.EmulationMinor != "" && !strings.HasPrefix(info.GitVersion, emulated+".") {
		return emulated, nil
	}
	return info.GitVersion, nil
}

// get backs off while the server answers 429.
func (c *Cluster) get(ctx context.Context, path string, query url.Values) ([]byte, error) {
	for attempt, pause := 1, firstBackoff; ; attempt, pause = attempt+1, pause*2 {
		request := c.client.Get().AbsPath(path).SetHeader("Accept", "application/json, */*").MaxRetries(0).Timeout(c.timeout)
		for key := range query {
			request.Param(key, query.Get(key))
		}
		answer := request.Do(ctx)
		if err := answer.Error(); err == nil {
			return answer.Raw()
		} else if !apierrors.IsTooManyRequests(err) || attempt == attempts {
			return nil, secret.Error(err)
		}
		seconds, _ := apierrors.SuggestsClientDelay(answer.Error())
		c.sleep(ctx, min(max(pause, time.Duration(seconds)*time.Second), longestBackoff))
	}
}

func (c *Cluster) getJSON(ctx context.Context, path string, query url.Values, into any) error {
	body, err := c.get(ctx, path, query)
	if err != nil {
		return err
	}
	if json.Unmarshal(body, into) != nil {
		// The decoder's own words could quote a Secret.
		return fmt.Errorf("the answer to %s is not the JSON expected", path)
	}
	return nil
}

// uncheckedReason gives the reason to list something as unchecked after a failed request.
// It gives an error instead if no other request would fare better.
func (c *Cluster) uncheckedReason(ctx context.Context, failure error) (string, error) {
	var status apierrors.APIStatus
	switch {
	case apierrors.IsUnauthorized(failure):
		return "", fmt.Errorf("the cluster at %s refuses the credentials: %w", c.host, failure)
	case !errors.As(failure, &status):
		if _, err := c.ping(ctx); err != nil {
			return "", err
		}
	}
	return failure.Error(), nil
}

func sleep(ctx context.Context, pause time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
}
