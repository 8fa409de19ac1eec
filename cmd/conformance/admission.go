package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpolicy/crdpolicy/internal/probes"
)

// policyDelay is well over the second that a server takes to load a new admission policy.
const policyDelay = 4 * time.Second

// askWithAdmission stores the objects that admission reads, and then tries the others. Each probe has a namespace of its own.
func (s *server) askWithAdmission(ctx context.Context, documents []*probes.Document) error {
	first := slices.IndexFunc(documents, func(d *probes.Document) bool { return !isGuard(d) })
	if first < 0 {
		first = len(documents)
	}
	for _, guard := range documents[:first] {
		stored, err := s.create(ctx, guard, s.builtin, false)
		if err == nil && stored != "" && guard.Object.GetKind() == "ResourceQuota" {
			err = s.startQuota(ctx, stored)
		}
		if err != nil {
			return err
		}
	}
	select {
	case <-ctx.Done():
	case <-time.After(policyDelay):
	}
	for _, subject := range documents[first:] {
		if _, err := s.create(ctx, subject, s.builtin, true); err != nil {
			return err
		}
	}
	return nil
}

func isGuard(d *probes.Document) bool {
	kind := d.Object.GetKind()
	return slices.Contains([]string{"Namespace", "LimitRange", "ResourceQuota"}, kind) || strings.Contains(kind, "AdmissionPolicy") ||
		strings.HasPrefix(d.Object.GetName(), "parameters")
}

// startQuota does the work of the quota's controller in an empty namespace. Until then a quota binds nothing.
func (s *server) startQuota(ctx context.Context, path string) error {
	answer, err := s.call(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	var quota map[string]any
	if err := json.Unmarshal(answer.body, &quota); err != nil {
		return err
	}
	hard, _, _ := unstructured.NestedMap(quota, "spec", "hard")
	used := map[string]any{}
	for name := range hard {
		used[name] = "0"
	}
	quota["status"] = map[string]any{"hard": hard, "used": used}
	body, err := json.Marshal(quota)
	if err == nil {
		answer, err = s.call(ctx, http.MethodPut, path+"/status", body)
	}
	if err == nil && answer.status != http.StatusOK {
		err = fmt.Errorf("the quota's status is refused: %s", answer.body)
	}
	return err
}
