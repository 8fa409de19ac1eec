package probes

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Releases are minor releases in rising order. Their text is such as "1.9,1.15-1.18".
type Releases []int

var span = regexp.MustCompile(`^1\.(\d{1,3})(?:-1\.(\d{1,3}))?$`)

func (r Releases) String() string {
	var spans []string
	for first := 0; first < len(r); {
		last := first
		for last+1 < len(r) && r[last+1] == r[last]+1 {
			last++
		}
		text := fmt.Sprintf("1.%d", r[first])
		if last > first {
			text += fmt.Sprintf("-1.%d", r[last])
		}
		spans, first = append(spans, text), last+1
	}
	return strings.Join(spans, ",")
}

// MarshalText implements encoding.TextMarshaler.
func (r Releases) MarshalText() ([]byte, error) {
	return []byte(r.String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Releases) UnmarshalText(text []byte) error {
	*r = nil
	for part := range strings.SplitSeq(string(text), ",") {
		ends := span.FindStringSubmatch(part)
		if ends == nil {
			return fmt.Errorf("%q is not a list of releases such as 1.9,1.15-1.18", text)
		}
		first, _ := strconv.Atoi(ends[1])
		last, err := strconv.Atoi(ends[2])
		if err != nil {
			last = first
		}
		if last < first || len(*r) > 0 && first <= (*r)[len(*r)-1] {
			return fmt.Errorf("the releases %q are not in rising order", text)
		}
		for minor := first; minor <= last; minor++ {
			*r = append(*r, minor)
		}
	}
	return nil
}
