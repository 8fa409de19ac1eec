package evaluator

import (
	"context"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/request"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Fetch downloads into the cache what the paths refer to, and what that refers to in turn. It needs no target.
// A source that cannot be had is no error: the list says so.
func Fetch(ctx context.Context, options Options) (sources []result.Fetched, err error) {
	options.Fetch, options.From = true, ""
	c, err := open(options, "latest")
	if err != nil {
		return nil, err
	}
	s := c.begin(Input{})
	defer c.end(s, &err)
	if len(s.Reading.Paths) == 0 {
		s.Reading.Paths = []string{"."}
	}
	_, taken, err := s.Take(ctx, s.Reading)
	if err != nil {
		return nil, err
	}
	// Only a build can tell which sources it needs.
	for _, err := range taken.Requests(ctx, request.Create) {
		if err != nil {
			return nil, err
		}
	}
	return s.Store.Report(), nil
}
