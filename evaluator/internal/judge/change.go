package judge

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// update gives what a change of an object brings: all that keeps it from being stored, and whatever else the old
// side did not have.
func (s *Session) update(ctx context.Context, r request.Request, known ast.Object) (request.Verdict, error) {
	if isRemade(r.Object) {
		return s.replacement(ctx, r, known)
	}
	v, err := s.examine(ctx, r, known)
	if err != nil {
		return v, err
	}
	if slices.ContainsFunc(v.Findings, func(f request.Finding) bool { return f.Refuses() && f.Effect == result.Rejected }) && isForced(r.Object) {
		return s.replacement(ctx, r, known)
	}
	return v, s.dropEarlier(ctx, &v)
}

func (s *Session) dropEarlier(ctx context.Context, v *request.Verdict) error {
	if !slices.ContainsFunc(v.Findings, func(f request.Finding) bool { return !f.Refuses() }) {
		return nil
	}
	first := v.Request
	first.Operation, first.Object, first.Old = request.Create, v.Old, nil
	earlier, err := s.Before.Begin().ask(ctx, first, nil)
	earlier.Findings = slices.DeleteFunc(earlier.Findings, func(f request.Finding) bool { return f.Refuses() })
	v.Findings = without(v.Findings, earlier.Findings)
	return err
}

// replacement judges an update that the tool carries out by a delete and a create.
func (s *Session) replacement(ctx context.Context, r request.Request, known ast.Object) (request.Verdict, error) {
	create, remove := r, r
	create.Operation, create.Old = request.Create, nil
	v, err := s.examine(ctx, create, known)
	v.Request, v.Replaced = r, true
	if err = cmp.Or(err, s.dropEarlier(ctx, &v)); err != nil || isRemade(r.Object) {
		return v, err
	}
	remove.Operation, remove.Old = request.Delete, nil
	lost, err := s.rules.Evaluate(ctx, remove, fact("replaced", ast.InternedTerm(true)))
	v.Findings = append(v.Findings, lost...)
	return v, err
}

func syncOption(d *manifest.Document, option string) bool {
	return strings.Contains(d.Text("metadata", "annotations", "argocd.argoproj.io/sync-options"), option+"=true")
}

// isRemade reports whether the tool makes the object anew on every run, as it does a hook. A plain file is taken at its word.
func isRemade(d *manifest.Document) bool {
	mayBeArgo := d.Delivery.Tool == manifest.ArgoCD || d.Delivery.Tool == manifest.Kubectl
	hook := d.Text("metadata", "annotations", "argocd.argoproj.io/hook")
	return d.Delivery.Hook || d.Text("metadata", "name") == "" || mayBeArgo && hook != "" && hook != "Skip" ||
		d.Delivery.Tool == manifest.Kubectl && d.Rendered && d.Text("metadata", "annotations", "helm.sh/hook") != ""
}

// isForced reports whether the tool deletes the object where the server refuses to update it.
func isForced(d *manifest.Document) bool {
	const fluxForce = "kustomize.toolkit.fluxcd.io/force"
	is := func(tool manifest.Tool) bool { return d.Delivery.Tool == tool || d.Delivery.Tool == manifest.Kubectl }
	enabled := func(part string) bool { return strings.EqualFold(d.Text("metadata", part, fluxForce), "enabled") }
	return d.Delivery.Replaces || is(manifest.Flux) && (enabled("annotations") || enabled("labels")) || is(manifest.ArgoCD) && syncOption(d, "Force")
}

func (s *Session) deletion(ctx context.Context, r request.Request) (v request.Verdict, err error) {
	v.Request = r
	if v.Findings, err = s.rules.Evaluate(ctx, r, s.deliveryFacts(r)); r.Spare && len(v.Findings) > 0 {
		v.Findings, v.Unchecked = nil, "this copy of it is gone while another stays, so it is deleted only if they go to different clusters"
	}
	return v, err
}

// again gives what an unchanged object gets from the new CRDs and admission that it did not get from the old.
func (s *Session) again(ctx context.Context, r request.Request) (request.Verdict, error) {
	v, err := s.examine(ctx, r, nil)
	if err != nil || len(v.Findings) == 0 && v.Unchecked == "" {
		return v, err
	}
	earlier, err := s.Before.Begin().examine(ctx, r, nil)
	if v.Findings = without(v.Findings, earlier.Findings); earlier.Unchecked == v.Unchecked {
		v.Unchecked, v.NeedsCRD = "", false
	}
	return v, err
}

var indexes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\d+\]|\S+:\d+|\d+ KiB`) })

// without drops one finding for each earlier one that is like it, wherever in a list or a file it now is, and whatever its size.
func without(findings, earlier []request.Finding) []request.Finding {
	likeness := func(f *request.Finding) string {
		return indexes().ReplaceAllString(strings.Join([]string{f.Rule, string(f.Severity), f.Path, f.Message}, " "), "")
	}
	counts := map[string]int{}
	for i := range earlier {
		counts[likeness(&earlier[i])]++
	}
	return slices.DeleteFunc(findings, func(f request.Finding) bool {
		key := likeness(&f)
		counts[key]--
		return counts[key] >= 0
	})
}
