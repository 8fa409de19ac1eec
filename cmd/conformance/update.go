package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/probes"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// askUpdate has the release's own kubectl apply one document and then the other, in each way.
func (s *server) askUpdate(ctx context.Context, before, after *probes.Document) error {
	verdict := probes.Verdict{}
	for answer, flags := range map[*probes.Answer][]string{&verdict.Answer: nil, &verdict.ServerSide: {"--server-side", "--force-conflicts"}} {
		apply := append([]string{"apply", "--validate=false"}, flags...)
		if _, isServed := s.builtin[before.Object.GroupVersionKind()]; !isServed {
			*answer = probes.Unjudged
			continue
		}
		if refusal, err := s.kubectl(ctx, before, apply...); refusal != "" || err != nil {
			return errors.Join(err, fmt.Errorf("the old object is not stored: %s", refusal))
		}
		refusal, err := s.kubectl(ctx, after, apply...)
		if err != nil {
			return err
		}
		if *answer = probes.Accepted; refusal != "" {
			*answer, verdict.Message = probes.Invalid, max(verdict.Message, shorten(refusal))
		}
		if clusterSpecific.MatchString(refusal) {
			*answer = probes.Unjudged
		}
		if _, err := s.kubectl(ctx, before, "delete"); err != nil {
			return err
		}
	}
	before.Verdicts[s.cluster.Minor], after.Verdicts[s.cluster.Minor] = probes.Verdict{Answer: probes.Unjudged}, verdict
	return nil
}

// kubectl gives what the program says if it fails.
func (s *server) kubectl(ctx context.Context, document *probes.Document, arguments ...string) (refusal string, _ error) {
	text, err := json.Marshal(document.Object.Object)
	if err != nil {
		return "", err
	}
	arguments = append(arguments, "-f", "-", "--kubeconfig", s.cluster.Kubeconfig(testcluster.Admin), "--cache-dir", filepath.Join(s.cluster.Dir, "kubectl"))
	command := exec.CommandContext(ctx, filepath.Join(s.assets, "kubectl"), arguments...)
	command.Stdin = bytes.NewReader(text)
	_, err = command.Output()
	if exit, hasFailed := errors.AsType[*exec.ExitError](err); hasFailed {
		return strings.Join(strings.Fields(string(exit.Stderr)), " "), nil
	}
	return "", err
}

// compareUpdates runs one diff for each way to apply. The pairs must differ in their names.
func compareUpdates(ctx context.Context, pairs []*probes.Probe, releases probes.Releases) (all []comparison, err error) {
	dir, err := os.MkdirTemp("", "conformance-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	options := evaluator.DiffOptions{Old: filepath.Join(dir, "old"), New: filepath.Join(dir, "new")}
	for i, side := range []string{options.Old, options.New} {
		for _, pair := range pairs {
			text, err := json.Marshal(pair.Documents[i].Object.Object)
			if err := errors.Join(err, os.MkdirAll(side, 0o700), os.WriteFile(filepath.Join(side, filepath.Base(pair.Name)), text, 0o600)); err != nil {
				return nil, err
			}
		}
	}
	for _, minor := range releases {
		options.Targets = append(options.Targets, bundle(minor))
	}
	for _, options.Apply = range []string{"client", "server"} {
		report, err := evaluator.Diff(ctx, options)
		if err != nil {
			return nil, err
		}
		found := map[[2]string][]result.Violation{}
		for _, v := range report.Violations {
			// A pair's verdict says only whether the update fails, be it in kubectl or in the server.
			if key := [2]string{filepath.Base(v.File), v.Bundle}; v.Severity == result.Error && (v.Effect == result.Rejected || v.Effect == result.Client) {
				v.Effect = result.Rejected
				found[key] = append(found[key], v)
			}
		}
		for _, pair := range pairs {
			for _, minor := range releases {
				verdict := pair.Documents[1].Verdicts[minor]
				if options.Apply == "server" {
					verdict.Answer = verdict.ServerSide
				}
				for m, fault := range judge(verdict, probes.Update, found[[2]string{filepath.Base(pair.Name), bundle(minor)}]) {
					if fault != "" {
						fault = options.Apply + "-side: " + fault
					}
					all = append(all, comparison{pair.Documents[1], minor, m, fault})
				}
			}
		}
	}
	return all, nil
}
