package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crdpolicy/crdpolicy/internal/probes"
	"github.com/crdpolicy/crdpolicy/internal/testcluster"
)

// lanesAtOnce is high because a server holds back the first resources of a new CRD for seconds.
const lanesAtOnce = 16

// record starts the server in assets, and puts its verdicts into the probes' documents.
func record(ctx context.Context, assets string, chosen []*probes.Probe, again bool, out io.Writer) error {
	guarded, others := partition(chosen, probes.Admission)
	err := recordOn(ctx, testcluster.Options{Assets: assets, NoAdmission: true}, others, again, out)
	if err != nil {
		return err
	}
	// Without controllers no namespace gets the service account that its pods would need.
	return recordOn(ctx, testcluster.Options{Assets: assets, Flags: []string{"--disable-admission-plugins=ServiceAccount"}}, guarded, again, out)
}

func partition(all []*probes.Probe, family probes.Family) (own, others []*probes.Probe) {
	for _, probe := range all {
		if probe.Is(family) {
			own = append(own, probe)
		} else {
			others = append(others, probe)
		}
	}
	return own, others
}

func recordOn(ctx context.Context, options testcluster.Options, chosen []*probes.Probe, again bool, out io.Writer) (err error) {
	if len(chosen) == 0 {
		return nil
	}
	cluster, err := testcluster.Start(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	s, err := connect(cluster)
	if err != nil {
		return err
	}
	if s.assets = options.Assets; !again {
		chosen = slices.DeleteFunc(slices.Clone(chosen), func(probe *probes.Probe) bool { return answered(probe, cluster.Minor) })
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(lanesAtOnce)
	for _, lane := range lanes(chosen) {
		group.Go(func() error {
			for _, probe := range lane {
				if err := s.ask(ctx, probe); err != nil {
					return fmt.Errorf("1.%d: %s: %w", cluster.Minor, probe.Name, err)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "1.%d: probes recorded: %d\n", cluster.Minor, len(chosen))
	return err
}

// answered allows for the resources of a refused CRD, which have no verdict.
func answered(probe *probes.Probe, minor int) bool {
	for _, document := range probe.Documents {
		verdict, found := document.Verdicts[minor]
		if !found || document.Family == probes.Definition && verdict.Answer != probes.Accepted {
			return found
		}
	}
	return true
}

// lanes groups the probes that could collide, and so must run in turn: the CRDs of one name, and all built-in objects.
func lanes(chosen []*probes.Probe) map[string][]*probes.Probe {
	byKey := map[string][]*probes.Probe{}
	for _, probe := range chosen {
		key := ""
		if probe.Is(probes.Definition) || probe.Is(probes.Admission) || probe.Is(probes.Update) {
			key = probe.Documents[0].Object.GetName()
		}
		byKey[key] = append(byKey[key], probe)
	}
	return byKey
}

func (s *server) ask(ctx context.Context, probe *probes.Probe) error {
	for _, document := range probe.Documents {
		delete(document.Verdicts, s.cluster.Minor)
	}
	switch {
	case probe.Is(probes.Admission):
		return s.askWithAdmission(ctx, probe.Documents)
	case probe.Is(probes.Update):
		return s.askUpdate(ctx, probe.Documents[0], probe.Documents[1])
	case probe.Is(probes.Definition) && len(probe.Documents) > 1:
		return s.askWithCRD(ctx, probe.Documents[0], probe.Documents[1:])
	}
	return s.askEach(ctx, probe.Documents, s.builtin)
}

func (s *server) askEach(ctx context.Context, documents []*probes.Document, served endpoints) error {
	for _, document := range documents {
		// Dry runs arrive in 1.13, and allocate no ports.
		stored, err := s.create(ctx, document, served, s.cluster.Minor >= 13 && document.Object.GetKind() != "Service")
		if err == nil && stored != "" {
			err = s.remove(ctx, stored)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *server) askWithCRD(ctx context.Context, crd *probes.Document, resources []*probes.Document) error {
	stored, err := s.create(ctx, crd, s.builtin, false)
	if err != nil || stored == "" {
		return err
	}
	served, err := s.awaitEstablished(ctx, stored)
	if err != nil {
		return err
	}
	if err := s.askEach(ctx, resources, served); err != nil {
		return err
	}
	return s.remove(ctx, stored)
}
