package remote

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

var (
	commitID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{7,64}$`) })
	// refName leaves out what git would read as an option, a pattern or a refspec.
	refName    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^-+^:*\s][^:*\s]*$`) })
	redirected = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`returned error: 30[1278]`) })
)

func (s *Store) repository(ctx context.Context, l location) (e entry, err error) {
	isRepository := func(dir string) bool {
		return exists(filepath.Join(dir, ".git")) || exists(filepath.Join(dir, "objects"))
	}
	if l.folder != "" {
		bare := strings.TrimSuffix(l.folder, ".git")
		if at := slices.IndexFunc([]string{l.folder, bare, bare + ".git"}, exists); at >= 0 {
			l.folder = []string{l.folder, bare, bare + ".git"}[at]
		}
		if !isRepository(l.folder) {
			return inPlace(l.folder)
		}
	}
	c := &clone{patience: cmp.Or(s.options.Patience, 30*time.Second)}
	if err := c.aim(ctx, l); err != nil {
		return e, err
	}
	if c.dir, err = s.cache.scratch(); err != nil {
		return e, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(c.dir)) }()
	if err := c.create(ctx); err != nil {
		return e, err
	}
	e, err = c.fetch(ctx, l)
	// git would follow a redirect to any address, so it is followed here.
	if err != nil && redirected().MatchString(err.Error()) {
		if l.URL, err = s.web().movedTo(ctx, l.URL); err == nil {
			err = c.aim(ctx, l)
		}
		if err == nil {
			e, err = c.fetch(ctx, l)
		}
	}
	if err == nil {
		e.Tree, err = s.cache.add(func(t *tree) error { return c.export(ctx, e.Version, t) })
	}
	return e, err
}

// aim checks the address of a repository, and says how git may reach it.
func (c *clone) aim(ctx context.Context, l location) (err error) {
	if l.folder != "" {
		c.protocol = "file"
		c.address, err = filepath.Abs(l.folder)
		return err
	}
	address, err := url.Parse(l.URL)
	if err != nil {
		return errors.New("its URL does not parse")
	}
	host := address.Hostname()
	switch c.protocol, c.settings = address.Scheme, nil; {
	case c.protocol == "http" && (l.isMirrored || isLoopback(host)):
		address.User, c.settings = nil, []string{"credential.helper=", "http.extraHeader=", "http." + originOf(l.URL) + ".extraHeader="}
	case c.protocol != "https" && c.protocol != "ssh" || strings.HasPrefix(address.User.Username(), "-"):
		return errors.New("git is fetched only over https or ssh")
	}
	if err := checkHost(host); err != nil {
		return err
	}
	// A name that only a proxy or ssh knows is theirs to resolve.
	resolved, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, one := range resolved {
		if err := checkAddress(one); err != nil {
			return err
		}
	}
	c.address = address.String()
	return nil
}

// movedTo gives the address that a repository's redirects lead to. Its user goes along only within the same origin.
func (w *web) movedTo(ctx context.Context, address string) (string, error) {
	const greeting = "/info/refs?service=git-upload-pack"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(withoutUser(address), "/")+greeting, nil)
	if err != nil {
		return "", err
	}
	response, err := w.client(nil).Do(request)
	if err != nil {
		return "", err
	}
	moved := *response.Request.URL
	if old, _ := url.Parse(address); originOf(address) == originOf(moved.String()) {
		moved.User = old.User
	}
	return strings.TrimSuffix(moved.String(), greeting), response.Body.Close()
}
