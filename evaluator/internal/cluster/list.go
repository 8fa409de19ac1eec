package cluster

import (
	"context"
	"errors"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
)

const (
	pageSize = 250
	// bulkyPageSize is for kinds whose objects often near the server's limit of a megabyte.
	bulkyPageSize = 25
)

type object = *unstructured.Unstructured

// pages lists a resource. After an error it yields nothing more.
func (c *Cluster) pages(ctx context.Context, r resource, namespace string, selectors url.Values) iter.Seq2[[]object, error] {
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	if r.isCRD() || r.apiVersion == "v1" && (r.Kind == "Secret" || r.Kind == "ConfigMap") {
		query.Set("limit", strconv.Itoa(bulkyPageSize))
	}
	maps.Copy(query, selectors)

	return func(yield func([]object, error) bool) {
		// A list is in the order of storage keys, so one that starts over can pass over what it has yielded.
		var last, yieldedUpTo string
		for expiries := 0; ; {
			page, next, err := c.page(ctx, r, namespace, query)
			if token, expired := resumption(err); expired && query.Has("continue") && expiries < attempts {
				expiries++
				if query.Set("continue", token); token == "" {
					query.Del("continue")
					yieldedUpTo = last
				}
				continue
			}
			if err == nil && next != "" && next == query.Get("continue") {
				err = errors.New("the server gives the same page again and again")
			}
			page = slices.DeleteFunc(page, func(o object) bool { return yieldedUpTo != "" && storageKey(o) <= yieldedUpTo })
			if len(page) > 0 {
				last, expiries = storageKey(page[len(page)-1]), 0
			}
			if !yield(page, err) || err != nil || next == "" {
				return
			}
			query.Set("continue", next)
		}
	}
}

func (c *Cluster) page(ctx context.Context, r resource, namespace string, query url.Values) (page []object, next string, err error) {
	var list struct {
		Metadata metav1.ListMeta  `json:"metadata"`
		Items    []map[string]any `json:"items"`
	}
	if err := c.getJSON(ctx, r.path(namespace), query, &list); err != nil {
		return nil, "", err
	}
	for _, item := range list.Items {
		o := &unstructured.Unstructured{Object: item}
		o.SetAPIVersion(r.apiVersion) // the items of a built-in list do not repeat these
		o.SetKind(r.Kind)
		page = append(page, o)
	}
	return page, list.Metadata.Continue, nil
}

// resumption says whether a continue token has expired. The server may offer another, which goes on in the newer state.
func resumption(err error) (token string, expired bool) {
	var status apierrors.APIStatus
	if !errors.As(err, &status) || !apierrors.IsResourceExpired(err) && !apierrors.IsGone(err) {
		return "", false
	}
	return status.Status().Continue, true
}

func storageKey(o object) string {
	return o.GetNamespace() + "/" + o.GetName()
}

// viewAs gives the object in another API version, or nil if the server does not show it so. It needs only the verb list.
func (c *Cluster) viewAs(ctx context.Context, r resource, o object, apiVersion string) (object, error) {
	r.apiVersion = apiVersion
	page, _, err := c.page(ctx, r, o.GetNamespace(), named(o.GetName()))
	if err != nil {
		_, err = c.uncheckedReason(ctx, err)
	}
	for _, view := range page {
		if view.GetUID() == o.GetUID() {
			return view, nil
		}
	}
	return nil, err
}

// lacksNamespace is false, too, for a user who may not list namespaces. The lists in one that does not exist are just empty.
func (c *Cluster) lacksNamespace(ctx context.Context, name string) bool {
	page, _, err := c.page(ctx, resource{"v1", metav1.APIResource{Name: "namespaces"}}, "", named(name))
	return err == nil && len(page) == 0
}

func named(name string) url.Values {
	return url.Values{"fieldSelector": {"metadata.name=" + fields.EscapeValue(name)}}
}
