package snapshot

import (
	"bytes"
	"context"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/parallel"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/spool"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// side is a snapshot on one target, as it is compared with another.
type side struct {
	*Snapshot
	target *target.Target
	parts  []*part
	// plainTexts holds a digest of each plain part's text and place, and differing the parts that the other side lacks.
	plainTexts map[uint64]struct{}
	differing  []*part
	// texts holds a digest of the text and place of each document in those. What both sides have is never parsed.
	texts map[uint64]struct{}
	other *side

	// changed holds the objects whose text the other side lacks, by part and in order.
	changed map[*part][]*object
	// faults holds the documents that could not be read or built, and gaps what is unchecked.
	faults, gaps map[remark]bool
	// partial holds the places whose objects may not all be known, and broken the clusters with a fault.
	partial, broken map[string]bool
}

// remark is a fault or a gap, less what differs between the sides.
type remark struct{ cluster, file, text string }

var seed = maphash.MakeSeed()

func (s *Snapshot) on(t *target.Target) *side {
	parts := slices.DeleteFunc(slices.Clone(s.parts), func(p *part) bool { return !slices.Contains(p.targets, t) })
	for _, p := range parts {
		p.held.Store(nil)
	}
	on := &side{
		Snapshot: s, target: t, parts: parts, plainTexts: make(map[uint64]struct{}, len(parts)), texts: map[uint64]struct{}{}, changed: map[*part][]*object{},
		faults: map[remark]bool{}, gaps: map[remark]bool{}, partial: map[string]bool{}, broken: map[string]bool{},
	}
	for _, p := range parts {
		if p.Digest != 0 {
			on.plainTexts[on.digestOf(p)] = struct{}{}
		}
	}
	return on
}

func (s *side) digestOf(p *part) uint64 {
	return maphash.String(seed, s.placeOf(p)) ^ p.Digest
}

// face sets the side that this one is compared with.
func (s *side) face(other *side) {
	s.other = other
	for _, p := range s.parts {
		if !s.isShared(p) {
			s.differing = append(s.differing, p)
		}
	}
}

// isShared reports whether the other side has the very text of a plain part.
func (s *side) isShared(p *part) bool {
	_, isShared := s.other.plainTexts[s.digestOf(p)]
	return isShared && p.Digest != 0
}

// fromRoot gives a path that is the same on both sides.
func (s *side) fromRoot(path string) string {
	if relative, err := filepath.Rel(s.Root, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// placeOf names a part alike on both sides.
func (s *side) placeOf(p *part) string {
	if p.Owner != "" {
		return p.Cluster + "\x00" + p.Owner
	}
	return p.Cluster + "\x00" + s.fromRoot(p.Path)
}

// variantOf tells apart the sets of values of a chart.
func variantOf(p *part, d *manifest.Document) string {
	if set, isChart := strings.CutPrefix(d.Build, p.Path+" with "); isChart {
		return set
	}
	return ""
}

// load gives the documents of a part that pass the test, which gets each one's digest and text. A failed build has
// neither, and always passes.
func (s *side) load(ctx context.Context, p *part, test func(digest uint64, text []byte) bool) (render.Output, error) {
	place := maphash.String(seed, s.placeOf(p))
	if p.environment == nil {
		return p.load(ctx, func(text []byte) bool { return !test(place^maphash.Bytes(seed, text), text) })
	}
	output, err := p.load(ctx, nil)
	output.Documents = slices.DeleteFunc(output.Documents, func(d *manifest.Document) bool {
		type traits struct {
			variant  string
			inCRDs   bool
			problems int
		}
		own := maphash.Comparable(seed, traits{variantOf(p, d), d.Delivery.InCRDs, len(d.Problems)})
		return d.Object != nil && !test(place^own^maphash.Bytes(seed, bytes.TrimSpace(d.Raw())), d.Raw())
	})
	return output, err
}

func (s *side) isChanged(digest uint64, _ []byte) bool {
	_, isShared := s.other.texts[digest]
	return !isShared
}

func (s *side) digestsOf(ctx context.Context, p *part) (digests []uint64, err error) {
	_, err = s.load(ctx, p, func(digest uint64, _ []byte) bool {
		digests = append(digests, digest)
		return false
	})
	return digests, err
}

// digest reads the differing parts. It gives the digests of each.
func (s *side) digest(ctx context.Context) ([][]uint64, error) {
	all, err := parallel.Collect(ctx, s.differing, s.digestsOf)
	for _, digests := range all {
		for _, digest := range digests {
			s.texts[digest] = struct{}{}
		}
	}
	return all, err
}

// settleReleases takes an old release for upgraded already where that gives just what the new side does. A chart that
// only tells an install from an upgrade is thus no change.
func (s *side) settleReleases(ctx context.Context, own, others [][]uint64) error {
	upgraded := map[string][]uint64{}
	for i, p := range s.other.differing {
		if p.environment != nil {
			upgraded[s.other.placeOf(p)] = others[i]
		}
	}
	for i, p := range s.differing {
		want, isUpgraded := upgraded[s.placeOf(p)]
		if p.environment == nil || !isUpgraded || slices.Equal(own[i], want) {
			continue
		}
		p.environment.Upgrade = true
		got, err := s.digestsOf(ctx, p)
		if err != nil {
			return err
		}
		if p.environment.Upgrade = slices.Equal(got, want); p.environment.Upgrade {
			for _, digest := range got {
				s.texts[digest] = struct{}{}
			}
			for _, digest := range own[i] {
				s.other.texts[digest] = struct{}{}
			}
		}
	}
	return nil
}

// object is what is kept of a changed document.
type object struct {
	identity identity
	place    string
	variant  string
	file     string
	part     *part
	// judges is the kind that the object defines. If admission reads it, it is anything, or inNamespace and a name.
	judges string
	inCRDs bool
	isLive bool

	// header and text are the document without its object, and the object. Only the old side has them.
	header *manifest.Document
	text   spool.Text

	counterpart *object
}

// survey reads the documents that the other side lacks. texts is nil for the new side, which is read again.
func (s *side) survey(ctx context.Context, texts *spool.Spool) error {
	wanted := s.Index.Wanted()
	var mutex sync.Mutex
	_, err := parallel.Collect(ctx, s.differing, func(ctx context.Context, p *part) (none struct{}, err error) {
		output, err := s.load(ctx, p, s.isChanged)
		var objects []*object
		for _, d := range output.Documents {
			if d.Object == nil || err != nil {
				continue
			}
			o := &object{
				identity: s.identify(p, d), place: s.placeOf(p), variant: variantOf(p, d), file: s.fromRoot(d.File), part: p,
				judges: s.judgedBy(d, wanted), inCRDs: d.Delivery.InCRDs, isLive: d.Text("metadata", "uid") != "",
			}
			if objects = append(objects, o); texts != nil {
				o.header = &manifest.Document{
					File: s.Name(d.File), Line: d.Line, Build: d.Build, Origin: d.Origin, Walked: d.Walked, Rendered: d.Rendered,
					Secrets: d.Secrets, Delivery: d.Delivery,
				}
				o.text, err = texts.Keep(d.JSON())
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		s.note(p, output)
		if objects != nil {
			s.changed[p] = objects
		}
		return none, err
	})
	return err
}

func (s *side) note(p *part, output render.Output) {
	for _, d := range output.Documents {
		if d.Object == nil && d.Problems[0].Cause != render.UnknownHook {
			s.faults[s.faultOf(p, d)], s.partial[s.placeOf(p)] = true, true
		}
	}
	for _, gap := range output.Unchecked {
		s.gaps[remark{p.Cluster, s.fromRoot(gap.File), gap.Reason + output.Basis}] = true
	}
	if output.Incomplete {
		s.partial[s.placeOf(p)] = true
	}
}

func (s *side) faultOf(p *part, d *manifest.Document) remark {
	return remark{p.Cluster, s.fromRoot(d.File), d.Problems[0].Detail}
}

// document gives an old object again.
func (o *object) document() (*manifest.Document, error) {
	text, err := o.text()
	if err != nil {
		return nil, err
	}
	read, err := manifest.FromJSON("", text)
	if err != nil {
		return nil, err
	}
	return o.header.With(read.Object), nil
}
