package remote

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"
)

// checkHost refuses a host that is written as an address which checkAddress refuses, or as a number that resolvers
// read in different ways.
func checkHost(host string) error {
	if address, err := netip.ParseAddr(host); err == nil {
		return checkAddress(address)
	}
	name := strings.TrimSuffix(host, ".")
	last := name[strings.LastIndexByte(name, '.')+1:]
	if _, err := strconv.ParseUint(last, 0, 64); err == nil || strings.Trim(last, "0123456789") == "" || name[0] == '-' {
		return fmt.Errorf("%q is no host", host)
	}
	return nil
}

// checkAddress refuses the addresses at which a cloud tells a machine its credentials.
func checkAddress(address netip.Addr) error {
	address = address.Unmap().WithZone("")
	if bytes := address.As16(); netip.MustParsePrefix("64:ff9b::/96").Contains(address) {
		address = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	// AWS in IPv6, Google Cloud in IPv6 and Alibaba Cloud have theirs outside the link-local ranges.
	isMetadata := netip.MustParsePrefix("fd00:ec2::/32").Contains(address) || address.String() == "fd20:ce::254" || address.String() == "100.100.100.200"
	if isMetadata || address.IsLinkLocalUnicast() || address.IsMulticast() || address.IsUnspecified() {
		return fmt.Errorf("the address %s is link-local or reserved, and is never asked", address)
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
