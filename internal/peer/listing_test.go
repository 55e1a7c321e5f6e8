package peer

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"testing"
)

// xinpcb and xsocket restate the kernel's structures field by field, as a check on the
// offsets that the parser uses.
type xinpcb struct {
	Length, Kind           uint32
	Address                uint64
	ForeignPort, LocalPort [2]byte
	PCB, Generation        uint64
	Flags, Flow            uint32
	Version, TTL, Proto, _ uint8
	Foreign, Local         [16]byte
	_                      [24]byte
}

type xsocket struct {
	Length, Kind                      uint32
	Address                           uint64
	Type, _                           int16
	Options                           uint32
	Linger, State                     int16
	PCB                               uint64
	Protocol, Family                  int32
	Queue, Incomplete, Limit, Timeout int16
	Error, _                          uint16
	Group, Mark, UID, LastPID, EPID   uint32
	_                                 [28]byte
}

func between(client, server string) ends {
	return ends{client: netip.MustParseAddrPort(client), server: netip.MustParseAddrPort(server)}
}

func pcbEntry(e ends, state int16, uid, pid uint32) []byte {
	pcb := xinpcb{Length: 104, Kind: 0x10, Version: 2, Local: e.client.Addr().As16(), Foreign: e.server.Addr().As16()}
	if e.client.Addr().Is4() {
		pcb.Version = 1
		clear(pcb.Local[:12])
		clear(pcb.Foreign[:12])
	}
	binary.BigEndian.PutUint16(pcb.LocalPort[:], e.client.Port())
	binary.BigEndian.PutUint16(pcb.ForeignPort[:], e.server.Port())
	entry, _ := binary.Append(nil, binary.LittleEndian, pcb)
	entry, _ = binary.Append(entry, binary.LittleEndian, xsocket{Length: 104, Kind: 1, State: state, UID: uid, LastPID: pid})
	// The TCP record's length of 204 is no multiple of 8.
	return append(entry, []byte{0: 204, 4: 0x20, 207: 0}...)
}

func TestSearchPCBList(t *testing.T) {
	t.Parallel()
	four, six := between("127.0.0.1:50000", "127.0.0.1:3100"), between("[::1]:50000", "[::1]:3100")
	closed := between("127.0.0.1:50001", "127.0.0.1:3100")
	// The header's second field is a count, which may look like a kind.
	header := []byte{0: 24, 4: 0x10, 23: 0}
	table := slices.Concat(header,
		pcbEntry(ends{client: four.server, server: four.client}, 2, 501, 10),
		pcbEntry(closed, 1, 501, 11), pcbEntry(six, 2, 502, 12), pcbEntry(four, 2, 503, 13), header)

	for e, want := range map[ends]owner{four: {503, 13}, six: {502, 12}, closed: {}, between("127.0.0.1:9", "127.0.0.1:3100"): {}} {
		if got, ok := searchPCBList(table, e); got != want || ok != (want != owner{}) {
			t.Errorf("%v: got %+v, %v; want %+v", e.client, got, ok, want)
		}
	}
	for length := range table {
		if got, ok := searchPCBList(table[:length], four); ok && got != (owner{503, 13}) {
			t.Fatalf("cut at %d: got %+v", length, got)
		}
	}
	if got, ok := searchPCBList(make([]byte, 64), four); ok {
		t.Errorf("found %+v among records of no length", got)
	}
}

func TestSearchLsof(t *testing.T) {
	t.Parallel()
	const listing = "p10\nu501\nf7\nn127.0.0.1:3100->127.0.0.1:50000\n\np11\nu502\nf3\nn*:50000\nf4\n" +
		"n127.0.0.1:50000->127.0.0.1:3100\np12\nf5\nn[::1]:50000->[::1]:3100\n"
	for e, want := range map[ends]owner{
		between("127.0.0.1:50000", "127.0.0.1:3100"): {502, 11},
		between("[::1]:50000", "[::1]:3100"):         {-1, 12},
		between("127.0.0.1:50001", "127.0.0.1:3100"): {},
	} {
		if got, ok := searchLsof(listing, e); got != want || ok != (want != owner{}) {
			t.Errorf("%v: got %+v, %v; want %+v", e.client, got, ok, want)
		}
	}
}
