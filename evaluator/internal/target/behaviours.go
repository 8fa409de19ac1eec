package target

import (
	"cmp"
	"fmt"
)

// behaviour is something that only some servers or clients do.
type behaviour struct {
	condition `yaml:",inline"`

	Spans  []condition `yaml:"spans"`
	Client bool        `yaml:"client"`
	Source string      `yaml:"source"`
}

type condition struct {
	period `yaml:",inline"`

	Gate        string `yaml:"gate"`
	WithoutGate string `yaml:"withoutGate"`
}

// override is how a distribution departs from Kubernetes in one behaviour.
type override struct {
	Shown   *bool   `yaml:"shown"`
	FixedIn version `yaml:"fixedIn"`
	Source  string  `yaml:"source"`
}

// conditions returns the alternatives under which the behaviour shows. A gate beside spans holds for each of them.
func (b behaviour) conditions() []condition {
	if b.Spans == nil {
		return []condition{b.condition}
	}
	all := make([]condition, len(b.Spans))
	for i, span := range b.Spans {
		all[i] = condition{span.within(b.period), cmp.Or(span.Gate, b.Gate), cmp.Or(span.WithoutGate, b.WithoutGate)}
	}
	return all
}

// shown reports whether a version shows the behaviour. If only its earlier patches do, it names them.
func (b behaviour) shown(v version, gates map[string]bool) (shown bool, earlierPatches string) {
	for _, c := range b.conditions() {
		if (c.Gate != "" && !gates[c.Gate]) || gates[c.WithoutGate] {
			continue
		}
		if c.contains(v) {
			return true, ""
		}
		if v.exact || c.Until.release != v.release {
			continue
		}
		first := version{release: v.release, exact: true}
		if c.Since.release == v.release {
			first.patch = c.Since.patch
		}
		earlierPatches = fmt.Sprintf("%s to %s", first, c.Until)
		if first == c.Until {
			earlierPatches = first.String()
		}
	}
	return false, earlierPatches
}

// behaviourSpan returns the first and last version that show a behaviour with default gates.
func (c *catalog) behaviourSpan(b behaviour) Span {
	var whole period
	found := false
	for _, condition := range b.conditions() {
		p, ever := c.whileOn(condition.period, condition.Gate)
		if condition.WithoutGate != "" {
			off, _ := c.gatePeriod(condition.WithoutGate, false)
			p = p.within(off)
		}
		if !ever || p.empty() {
			continue
		}
		if !found {
			whole.Since = p.Since
		}
		found, whole.Until = true, p.Until
	}
	return whole.span()
}

func (c *catalog) cutBehaviours(t *Target, s *subject) {
	t.Behaviours, t.Spans = map[string]bool{}, map[string]Span{}
	t.EarlierPatches, t.FixedIn = map[string]string{}, map[string]string{}
	for name, b := range c.tables.Behaviours {
		t.Spans[name] = c.behaviourSpan(b)

		judged, departure := s.kubernetes, s.overrides[name]
		if b.Client && s.client.release != 0 {
			judged, departure = s.client, override{}
		}
		shown, earlierPatches := b.shown(judged, t.Gates)
		if departure.Shown != nil {
			shown, earlierPatches = *departure.Shown, ""
		}
		if shown && departure.FixedIn.release != 0 {
			// With no patch given it still shows, since patched servers report the same version as the others.
			if shown = !s.openShift.exact || s.openShift.patch < departure.FixedIn.patch; shown {
				t.FixedIn[name] = "OpenShift " + departure.FixedIn.String()
			}
		}

		if shown {
			t.Behaviours[name] = true
		} else if earlierPatches != "" {
			t.EarlierPatches[name] = earlierPatches
		}
	}
}
