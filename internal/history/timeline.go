package history

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Timeline holds a value at each release where it changes. The zero value means that the thing is absent.
type Timeline[T comparable] map[Release]T

// At returns the value in a release.
func (t Timeline[T]) At(release Release) T {
	var latest Release
	for changed := range t {
		if changed <= release {
			latest = max(latest, changed)
		}
	}
	return t[latest]
}

// Last returns the newest value that is not zero.
func (t Timeline[T]) Last() T {
	var zero T
	var latest Release
	for changed, value := range t {
		if value != zero {
			latest = max(latest, changed)
		}
	}
	return t[latest]
}

// with returns the timeline with another value in one release. Every other known release keeps its value.
func (t Timeline[T]) with(known []Release, release Release, value T) Timeline[T] {
	next := Timeline[T]{}
	var previous T
	for _, r := range known {
		current := t.At(r)
		if r == release {
			current = value
		}
		if current != previous {
			next[r], previous = current, current
		}
	}
	return next
}

// MarshalJSON writes the changes oldest first, and absence as null.
func (t Timeline[T]) MarshalJSON() ([]byte, error) {
	var zero T
	out := []byte{'{'}
	for i, release := range slices.Sorted(maps.Keys(t)) {
		value := []byte("null")
		if t[release] != zero {
			var err error
			if value, err = json.Marshal(t[release]); err != nil {
				return nil, err
			}
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "%q:%s", release, value)
	}
	return append(out, '}'), nil
}
