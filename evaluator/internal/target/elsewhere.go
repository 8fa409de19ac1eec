package target

import (
	"github.com/crdpolicy/crdpolicy/internal/history"
	"github.com/crdpolicy/crdpolicy/internal/openapi"
)

// elsewhere returns the fields that the type has only in other releases.
func (c *typeCutter) elsewhere(u use, here map[string]openapi.Shape) map[string]Absent {
	var absent map[string]Absent
	collect := func(typeName string) {
		for field := range c.kubernetes.Types[typeName] {
			if here[field] != "" {
				continue
			}
			if description, found := c.absent(u, field); found {
				if absent == nil {
					absent = map[string]Absent{}
				}
				absent[field] = description
			}
		}
	}
	collect(u.name)
	for _, shape := range u.lineage {
		_, typeName := shape.Split()
		collect(typeName)
	}
	return absent
}

func (c *typeCutter) absent(u use, field string) (Absent, bool) {
	has := func(release history.Release) bool {
		typeName := u.name
		if u.lineage != nil {
			_, typeName = u.lineage.At(release).Split()
		}
		return c.kubernetes.Types[typeName][field].At(release) != ""
	}
	// A field can leave and come back, and then its return is the more useful to know.
	present, found := periodWhere(c.kubernetes.Releases, func(r history.Release) bool {
		return r > c.subject.kubernetes.release && has(r)
	})
	if !found {
		if present, found = periodWhere(c.kubernetes.Releases, has); !found {
			return Absent{}, false
		}
	}

	absent := Absent{Span: present.span()}
	rows := c.rows(u, field)
	for _, row := range rows {
		row.fill(&absent.Filled)
	}
	kept, ever := periodWhere(c.kubernetes.Releases, func(r history.Release) bool {
		v := version{release: r}
		return present.contains(v) && c.keptByDefault(rows, v)
	})
	if ever && kept.Since != present.Since {
		absent.Since, absent.GatedSince = kept.Since.String(), present.Since.String()
	}
	return absent, true
}

func (c *catalog) keptByDefault(rows []*fieldRow, v version) bool {
	gate := ""
	for _, row := range rows {
		if row.contains(v) {
			assign(&gate, row.Gate)
		}
	}
	return gate == "" || c.gateDefault(gate, v.release)
}
