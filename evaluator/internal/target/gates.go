package target

import (
	"maps"

	"github.com/crdpolicy/crdpolicy/internal/history"
)

// gateDefault reports whether a feature is on by default. Once its switch is gone, it stays as it last was.
func (c *catalog) gateDefault(gate string, release history.Release) bool {
	var latest history.Release
	timeline := c.gates.Gates[gate]
	for changed, stage := range timeline {
		if changed <= release && stage != (history.Stage{}) {
			latest = max(latest, changed)
		}
	}
	return timeline[latest].On
}

// gatePeriod returns the releases where a gate is on, or off, by default.
func (c *catalog) gatePeriod(gate string, on bool) (period, bool) {
	return periodWhere(c.kubernetes.Releases, func(r history.Release) bool { return c.gateDefault(gate, r) == on })
}

// whileOn narrows a period to the releases where a gate is on by default. It reports whether any are left.
func (c *catalog) whileOn(p period, gate string) (period, bool) {
	if gate == "" {
		return p, true
	}
	on, ever := c.gatePeriod(gate, true)
	p = p.within(on)
	return p, ever && !p.empty()
}

// cutGates returns the gates that are on.
func (c *catalog) cutGates(s *subject, settings *settings) map[string]bool {
	release := s.kubernetes.release
	on := map[string]bool{}
	for gate := range c.gates.Gates {
		on[gate] = c.gateDefault(gate, release)
	}
	maps.Copy(on, s.defaultGates)
	maps.Copy(on, s.gates)
	settings.switchGates(on, func(gate string) history.Stage {
		if _, reported := s.gates[gate]; reported && c.gates.Gates[gate] == nil {
			return history.Stage{Stage: "unknown"}
		}
		return c.gates.Gates[gate].At(release)
	})

	effective := map[string]bool{}
	for gate := range on {
		if c.takesEffect(gate, on) {
			effective[gate] = true
		}
	}
	return effective
}

func (c *catalog) takesEffect(gate string, on map[string]bool) bool {
	for _, needed := range c.tables.Gates[gate].Needs {
		if !c.takesEffect(needed, on) {
			return false
		}
	}
	return on[gate]
}

// gatesOnFrom gives the next release that turns each gate on, of those that are off by default.
func (c *catalog) gatesOnFrom(release history.Release, on map[string]bool) map[string]string {
	from := map[string]string{}
	for gate, timeline := range c.gates.Gates {
		if on[gate] || c.gateDefault(gate, release) {
			continue
		}
		var first history.Release
		for changed, stage := range timeline {
			if changed > release && stage.On && (first == 0 || changed < first) {
				first = changed
			}
		}
		if first != 0 {
			from[gate] = first.String()
		}
	}
	return from
}
