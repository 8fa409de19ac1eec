package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"helm.sh/helm/v4/pkg/helmpath"
	"oras.land/oras-go/v2/registry/remote/retry"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// web makes every HTTP request, each of which may have been chosen by a stranger.
type web struct {
	online    bool
	transport http.RoundTripper
	// logins are those of helm repo add.
	logins []login
}

type login struct{ URL, Username, Password string }

func newWeb(options Options) *web {
	patience := cmp.Or(options.Patience, 30*time.Second)
	dialer := &net.Dialer{Timeout: patience, Control: func(_, address string, _ syscall.RawConn) error {
		resolved, err := netip.ParseAddrPort(address)
		return cmp.Or(err, checkAddress(resolved.Addr()))
	}}
	policy := &retry.GenericPolicy{
		Retryable: retry.DefaultPredicate, Backoff: retry.DefaultBackoff,
		MinWait: 100 * time.Millisecond, MaxWait: patience, MaxRetry: mostAttempts - 1,
	}
	w := &web{online: options.Online, transport: &retry.Transport{
		Policy: func() retry.Policy { return policy },
		Base: &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: patience / 2,
			// Some servers label a .tgz as compressed on the way, and unpacking it there would change its digest.
			DisableCompression: true,
			DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
				connection, err := dialer.DialContext(ctx, network, address)
				return impatient{connection, patience}, err
			},
		},
	}}
	var config struct{ Repositories []login }
	text, _ := os.ReadFile(cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))) // Most users have none.
	if yaml.Unmarshal(text, &config) == nil {
		w.logins = config.Repositories
	}
	return w
}

// impatient is a connection that gives up on a silent peer.
type impatient struct {
	net.Conn
	patience time.Duration
}

func (c impatient) Read(into []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.patience)); err != nil {
		return 0, err
	}
	return c.Conn.Read(into)
}

// client follows redirects. The login, which may be nil, goes only to the origin of its URL, and only over TLS.
func (w *web) client(own *login) *http.Client {
	return &http.Client{Transport: guard{w, own}}
}

type guard struct {
	*web
	own *login
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if !g.online {
		return nil, render.ErrNotFetched
	}
	if request.URL.Scheme != "https" && request.URL.Scheme != "http" {
		return nil, errors.New("only https and http are fetched")
	}
	if err := checkHost(request.URL.Hostname()); err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Header.Del("Referer")
	request.Header.Set("User-Agent", "crdpolicy")
	if strings.HasPrefix(request.Header.Get("Authorization"), "Basic ") && request.URL.Scheme != "https" {
		request.Header.Del("Authorization")
	}
	if g.own != nil && request.URL.Scheme == "https" && originOf(g.own.URL) == originOf(request.URL.String()) {
		request.SetBasicAuth(g.own.Username, g.own.Password)
	}
	return g.transport.RoundTrip(request)
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), ":443")
}

// loginFor gives the user in a URL, or else the one that Helm has for that very repository.
func (w *web) loginFor(address string) *login {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		password, _ := parsed.User.Password()
		return &login{address, parsed.User.Username(), password}
	}
	for _, known := range w.logins {
		if known.Username != "" && strings.TrimSuffix(known.URL, "/") == strings.TrimSuffix(address, "/") {
			return &known
		}
	}
	return nil
}

// statusError is an answer other than 200.
type statusError struct {
	url  string
	code int
}

func (e statusError) Error() string {
	return fmt.Sprintf("%s answers %d %s", e.url, e.code, http.StatusText(e.code))
}

// read gives the body of a URL to use, and bounds its size.
func (w *web) read(ctx context.Context, address string, own *login, use func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, withoutUser(address), nil)
	if err != nil {
		return errors.New("its URL does not parse") // The cause would quote a part of it, which may be of a password.
	}
	response, err := w.client(own).Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return statusError{request.URL.String(), response.StatusCode}
	}
	if response.ContentLength <= maxDownload {
		err = use(http.MaxBytesReader(nil, response.Body, maxDownload))
	}
	if _, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge || response.ContentLength > maxDownload {
		return errLargeDownload()
	}
	return err
}

func errLargeDownload() error { return fmt.Errorf("it is larger than %d MiB", maxDownload>>20) }
