package peer

// The formats in this file are those of macOS. It builds everywhere, to be tested everywhere.

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"
)

// owner is the user who made a socket and the process that last used it.
type owner struct {
	uid, pid int
}

// The layout of net.inet.tcp.pcblist_n: a header, then records that each begin with their
// length and kind and are padded to 8 bytes. A connection's xinpcb_n precedes its
// xsocket_n. Both are packed to 4 bytes.
const (
	recordHeader = 8

	kindInpcb        = 0x10
	inpcbForeignPort = 16
	inpcbLocalPort   = 18
	inpcbVersion     = 44
	inpcbForeign     = 48
	inpcbLocal       = 64
	inpcbSize        = 80
	versionIPv4      = 0x1

	kindSocket   = 0x01
	socketState  = 26
	socketUID    = 64
	socketPID    = 68
	socketSize   = 72
	stateNoFDRef = 0x1
)

func searchPCBList(table []byte, e ends) (owner, bool) {
	matches := false
	for header := true; len(table) >= recordHeader; header = false {
		length, kind := int(binary.LittleEndian.Uint32(table)), binary.LittleEndian.Uint32(table[4:])
		if length < recordHeader || length > len(table) {
			break
		}
		record := table[:length]
		table = table[min((length+7)&^7, len(table)):]
		switch {
		case header:
		case kind == kindInpcb:
			matches = length >= inpcbSize &&
				inpcbAddress(record, inpcbLocal, inpcbLocalPort) == e.client &&
				inpcbAddress(record, inpcbForeign, inpcbForeignPort) == e.server
		case kind == kindSocket && matches && length >= socketSize && record[socketState]&stateNoFDRef == 0:
			return owner{
				uid: int(binary.LittleEndian.Uint32(record[socketUID:])),
				pid: int(binary.LittleEndian.Uint32(record[socketPID:])),
			}, true
		}
	}
	return owner{}, false
}

func inpcbAddress(record []byte, addressAt, portAt int) netip.AddrPort {
	ip := record[addressAt : addressAt+16]
	if record[inpcbVersion]&versionIPv4 != 0 {
		ip = ip[12:]
	}
	return endpoint(ip, binary.BigEndian.Uint16(record[portAt:]))
}

// searchLsof reads the output of lsof -Fpun: one field a line, named by its first letter.
func searchLsof(listing string, e ends) (owner, bool) {
	var current owner
	for line := range strings.Lines(listing) {
		value := strings.TrimSpace(line[1:])
		switch line[0] {
		case 'p':
			current = owner{pid: numberOrNone(value), uid: -1}
		case 'u':
			current.uid = numberOrNone(value)
		case 'n':
			local, remote, _ := strings.Cut(value, "->")
			if current.pid > 0 && lsofAddress(local) == e.client && lsofAddress(remote) == e.server {
				return current, true
			}
		}
	}
	return owner{}, false
}

func numberOrNone(text string) int {
	number, err := strconv.Atoi(text)
	if err != nil {
		return -1
	}
	return number
}

func lsofAddress(text string) netip.AddrPort {
	address, _ := netip.ParseAddrPort(text)
	return endpoint(address.Addr().AsSlice(), address.Port())
}
