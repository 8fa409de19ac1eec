package target

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/agnivade/levenshtein"

	"github.com/crdpolicy/crdpolicy/internal/history"
)

// Options describe a cluster and a client that depart from the defaults.
type Options struct {
	// ClientVersion is kubectl's: "1.11.2".
	ClientVersion string
	// FeatureGates is spelt as kube-apiserver's --feature-gates: "SidecarContainers=true,AllBeta=false".
	FeatureGates string
	// RuntimeConfig is spelt as its --runtime-config: "batch/v2alpha1=true,api/beta=false".
	RuntimeConfig string
}

// settings are parsed Options. They note which switches the targets of a run had a use for.
type settings struct {
	client version
	gates  map[string]*toggle
	apis   map[string]*toggle
}

type toggle struct {
	on   bool
	used atomic.Bool
}

// The switches that stand for many gates, with the stage of those gates.
var gateGroups = map[string]string{"AllAlpha": "alpha", "AllBeta": "beta"}

var apiGroups = [...]string{"api/all", "api/ga", "api/beta", "api/alpha"}

func parseOptions(options Options) (*settings, error) {
	s := &settings{}
	var err error
	if options.ClientVersion != "" {
		if s.client, err = parseReportedVersion(options.ClientVersion); err != nil {
			return nil, fmt.Errorf("client version: %w", err)
		}
		if s.client.release.Major() != 1 {
			return nil, fmt.Errorf("client version: %s is no version of kubectl, which has those of Kubernetes, such as 1.11.2", s.client)
		}
	}
	if s.gates, err = parseToggles(options.FeatureGates, "", gateKey); err != nil {
		return nil, fmt.Errorf("feature gates: %w", err)
	}
	if s.apis, err = parseToggles(options.RuntimeConfig, "true", apiKey); err != nil {
		return nil, fmt.Errorf("runtime config: %w", err)
	}
	return s, nil
}

// parseToggles reads "a=true,b=false". A key with no value takes implied.
func parseToggles(text, implied string, canonical func(string) string) (map[string]*toggle, error) {
	toggles := map[string]*toggle{}
	for pair := range strings.SplitSeq(text, ",") {
		if pair = strings.TrimSpace(pair); pair == "" {
			continue
		}
		key, value, _ := strings.Cut(pair, "=")
		key = strings.TrimSpace(key)
		on, err := strconv.ParseBool(cmp.Or(strings.TrimSpace(value), implied))
		if err != nil {
			return nil, fmt.Errorf("%q must be %s=true or %[2]s=false", pair, key)
		}
		toggles[canonical(key)] = &toggle{on: on}
	}
	return toggles, nil
}

// gateKey drops the component that newer servers take before a gate's name.
func gateKey(key string) string { return strings.TrimPrefix(key, "kube:") }

// apiKey spells the core group in one way.
func apiKey(key string) string {
	if key == "api/v1" || key == "api/legacy" {
		return "v1"
	}
	return strings.TrimPrefix(key, "/")
}

// switchGates changes the gates that have a switch in the release which stageOf describes.
func (s *settings) switchGates(on map[string]bool, stageOf func(gate string) history.Stage) {
	for name, stage := range gateGroups {
		if t := s.gates[name]; t != nil {
			t.used.Store(true)
			for gate := range on {
				if now := stageOf(gate); now.Stage == stage && !now.Locked {
					on[gate] = t.on
				}
			}
		}
	}
	for gate, t := range s.gates {
		if now := stageOf(gate); now.Stage != "" && (!now.Locked || now.On == t.on) {
			on[gate] = t.on
			t.used.Store(true)
		}
	}
}

func (s *settings) turnsOff(gate string) bool { return s.gates[gate] != nil && !s.gates[gate].on }

// switchAPI reports whether a resource that the release has is enabled. The narrowest switch decides.
func (s *settings) switchAPI(apiVersion, plural string, enabled bool) bool {
	if len(s.apis) == 0 {
		return enabled
	}
	for _, key := range [...]string{"api/all", "api/" + maturity(apiVersion), apiVersion, apiVersion + "/" + plural} {
		if t := s.apis[key]; t != nil {
			enabled = t.on
			t.used.Store(true)
		}
	}
	return enabled
}

// checkUsed refuses a switch that changed nothing on any target, as each of their servers would refuse or ignore it.
func (c *catalog) checkUsed(s *settings) error {
	for _, gate := range slices.Sorted(maps.Keys(s.gates)) {
		if s.gates[gate].used.Load() {
			continue
		}
		timeline := c.gates.Gates[gate]
		if timeline == nil {
			return fmt.Errorf("unknown feature gate %q%s", gate, suggest(gate, maps.Keys(c.gates.Gates)))
		}
		free, ever := periodWhere(c.kubernetes.Releases, func(r history.Release) bool {
			return timeline.At(r).Stage != "" && !timeline.At(r).Locked
		})
		if !ever {
			return fmt.Errorf("feature gate %s cannot be switched in any known release", gate)
		}
		return fmt.Errorf("feature gate %s cannot be switched on any of the targets, only %s", gate, free.words())
	}
	for _, key := range slices.Sorted(maps.Keys(s.apis)) {
		if s.apis[key].used.Load() || slices.Contains(apiGroups[:], key) {
			continue
		}
		known := c.runtimeConfigKeys()
		if slices.Contains(known, key) {
			return fmt.Errorf("runtime config: none of the targets has %s", key)
		}
		return fmt.Errorf("runtime config: unknown API %q%s", key, suggest(key, slices.Values(known)))
	}
	return nil
}

func (c *catalog) runtimeConfigKeys() []string {
	keys := slices.Clone(apiGroups[:])
	for i := range c.apis {
		r := &c.apis[i]
		keys = append(keys, r.APIVersion, r.APIVersion+"/"+r.timeline.Last().Plural)
	}
	return keys
}

// suggest returns "; did you mean X?" for the known name that is nearest to a misspelt one, if any is near.
func suggest(name string, known iter.Seq[string]) string {
	best, least := "", min(len(name)/3, 4)+1
	for _, candidate := range slices.Sorted(known) {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < least {
			best, least = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}
