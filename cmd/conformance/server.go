package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/crdpolicy/crdpolicy/internal/probes"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// server speaks plain HTTP to a cluster, since typed clients refuse or mend much of what the probes send.
type server struct {
	cluster *testcluster.Cluster
	client  *http.Client
	host    string
	// assets is the folder of the release's programs.
	assets  string
	builtin endpoints
}

type endpoint struct {
	plural     string
	namespaced bool
}

type endpoints map[schema.GroupVersionKind]endpoint

type reply struct {
	status int
	header http.Header
	body   []byte
}

func connect(cluster *testcluster.Cluster) (*server, error) {
	config := cluster.Config(testcluster.Admin)
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	finder, err := discovery.NewDiscoveryClientForConfigAndClient(config, client)
	if err != nil {
		return nil, err
	}
	_, lists, err := finder.ServerGroupsAndResources()
	if err != nil {
		return nil, err
	}
	s := &server{cluster: cluster, client: client, host: config.Host, builtin: endpoints{}}
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if !strings.Contains(resource.Name, "/") {
				s.builtin[schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind)] = endpoint{resource.Name, resource.Namespaced}
			}
		}
	}
	return s, nil
}

func (s *server) call(ctx context.Context, method, path string, body []byte) (*reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.host+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(response.Body)
	return &reply{response.StatusCode, response.Header, text}, errors.Join(err, response.Body.Close())
}

func (e endpoint) path(version schema.GroupVersion, namespace string) string {
	path := "/apis/" + version.String()
	if version.Group == "" {
		path = "/api/" + version.Version
	}
	if e.namespaced {
		path += "/namespaces/" + url.PathEscape(cmp.Or(namespace, "default"))
	}
	return path + "/" + e.plural
}

// create gives the document its verdict, and returns the object's path if the server now holds it.
func (s *server) create(ctx context.Context, document *probes.Document, served endpoints, dryRun bool) (string, error) {
	sent := document.Object.DeepCopy()
	kind := sent.GroupVersionKind()
	at, found := served[kind]
	if !found {
		document.Verdicts[s.cluster.Minor] = probes.Verdict{Answer: probes.Unserved}
		return "", nil
	}
	sent.SetResourceVersion("")
	body, err := json.Marshal(sent.Object)
	if err != nil {
		return "", err
	}
	path := at.path(kind.GroupVersion(), sent.GetNamespace())
	if dryRun {
		path += "?dryRun=All"
	}
	var answer *reply
	err = s.cluster.Await(ctx, func() (err error) {
		answer, err = s.call(ctx, http.MethodPost, path, body)
		if err == nil && answer.status == http.StatusConflict && document.Family == probes.Definition {
			return errors.New("another probe's CRD has this name, and is still there")
		}
		return err
	})
	if err != nil {
		return "", err
	}
	var kept unstructured.Unstructured
	if err := json.Unmarshal(answer.body, &kept.Object); err != nil {
		return "", fmt.Errorf("the server answered %d, %q: %w", answer.status, shorten(string(answer.body)), err)
	}
	if answer.status != http.StatusCreated {
		document.Verdicts[s.cluster.Minor] = refusal(answer.status, fmt.Sprint(kept.Object["message"]))
		return "", nil
	}
	document.Verdicts[s.cluster.Minor] = acceptance(sent, &kept, answer.header, s.cluster.Minor)
	if dryRun {
		return "", nil
	}
	return path + "/" + url.PathEscape(kept.GetName()), nil
}

// remove does not wait, since an object with a finalizer stays for ever, and so does its CRD.
func (s *server) remove(ctx context.Context, path string) error {
	_, err := s.call(ctx, http.MethodDelete, path, []byte(`{"gracePeriodSeconds": 0, "propagationPolicy": "Background"}`))
	return err
}

// awaitEstablished gives what the CRD serves, once it does.
func (s *server) awaitEstablished(ctx context.Context, path string) (endpoints, error) {
	served := endpoints{}
	return served, s.cluster.Await(ctx, func() error {
		answer, err := s.call(ctx, http.MethodGet, path, nil)
		if err != nil {
			return err
		}
		var crd v1beta1.CustomResourceDefinition // what is read here is the same in v1
		if err := json.Unmarshal(answer.body, &crd); err != nil {
			return err
		}
		if !slices.ContainsFunc(crd.Status.Conditions, func(c v1beta1.CustomResourceDefinitionCondition) bool {
			return c.Type == v1beta1.Established && c.Status == v1beta1.ConditionTrue
		}) {
			return fmt.Errorf("%s is not established", crd.Name)
		}
		v1beta1.SetDefaults_CustomResourceDefinitionSpec(&crd.Spec)
		at := endpoint{crd.Spec.Names.Plural, crd.Spec.Scope == v1beta1.NamespaceScoped}
		for _, version := range crd.Spec.Versions {
			if !version.Served {
				continue
			}
			groupVersion := schema.GroupVersion{Group: crd.Spec.Group, Version: version.Name}
			// The handler learns of the CRD a moment after the status says so.
			if answer, err = s.call(ctx, http.MethodGet, at.path(groupVersion, ""), nil); err != nil {
				return err
			} else if answer.status == http.StatusNotFound {
				return fmt.Errorf("%s is not served yet", groupVersion)
			}
			served[groupVersion.WithKind(crd.Spec.Names.Kind)] = at
		}
		return nil
	})
}
