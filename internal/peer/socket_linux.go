package peer

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"net/netip"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

type socket struct {
	uid int
	// inode is 0 once the last holder has closed the socket. Its uid then reads as root's.
	inode uint64
}

func findSocket(e ends) (socket, bool) {
	found, err := askKernel(e)
	// A kernel without tcp_diag gives the same answer as for a socket that does not exist.
	if err != nil {
		found = searchTables(e)
	}
	return found, found.inode != 0
}

// diagID, diagRequest and diagReply mirror linux/inet_diag.h. Ports are big-endian.
type diagID struct {
	SourcePort, DestinationPort [2]byte
	Source, Destination         [16]byte
	Interface                   uint32
	Cookie                      uint64
}

type diagRequest struct {
	Header                          unix.NlMsghdr
	Family, Protocol, Extensions, _ uint8
	States                          uint32
	ID                              diagID
}

type diagReply struct {
	Header                                     unix.NlMsghdr
	Family, State, Timer, Retransmits          uint8
	ID                                         diagID
	Expires, ReadQueue, WriteQueue, UID, Inode uint32
}

func newDiagRequest(e ends) diagRequest {
	const anyState, anyCookie = ^uint32(0), ^uint64(0)
	request := diagRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: anyState, ID: diagID{Cookie: anyCookie}}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	// An IPv4 query also finds a dual-stack socket that is connected over IPv4.
	if e.client.Addr().Is4() {
		request.Family = unix.AF_INET
	}
	binary.BigEndian.PutUint16(request.ID.SourcePort[:], e.client.Port())
	binary.BigEndian.PutUint16(request.ID.DestinationPort[:], e.server.Port())
	copy(request.ID.Source[:], e.client.Addr().AsSlice())
	copy(request.ID.Destination[:], e.server.Addr().AsSlice())
	return request
}

func askKernel(e ends) (socket, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return socket{}, err
	}
	defer func() { _ = unix.Close(fd) }()

	request := newDiagRequest(e)
	message, err := binary.Append(nil, binary.NativeEndian, request)
	if err != nil {
		return socket{}, err
	}
	if err := unix.Sendto(fd, message, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return socket{}, err
	}
	// The kernel queues its answer before the send returns.
	buffer := make([]byte, 1024)
	n, _, err := unix.Recvfrom(fd, buffer, unix.MSG_DONTWAIT)
	if err != nil {
		return socket{}, err
	}
	var reply diagReply
	_, err = binary.Decode(buffer[:n], binary.NativeEndian, &reply)
	// With no such connection, the kernel offers a listener on the same port instead.
	if err != nil || reply.Header.Type != unix.SOCK_DIAG_BY_FAMILY || reply.ID.DestinationPort != request.ID.DestinationPort {
		return socket{}, errors.New("sock_diag knows no such connection")
	}
	return socket{uid: int(reply.UID), inode: uint64(reply.Inode)}, nil
}

func searchTables(e ends) socket {
	if found := searchTable("/proc/net/tcp", e); found.inode != 0 {
		return found
	}
	return searchTable("/proc/net/tcp6", e)
}

func searchTable(path string, e ends) socket {
	const local, remote, owner, inode = 1, 2, 7, 9
	table, err := os.Open(path)
	if err != nil {
		return socket{}
	}
	defer func() { _ = table.Close() }()
	for rows := bufio.NewScanner(table); rows.Scan(); {
		row := strings.Fields(rows.Text())
		if len(row) <= inode || tableAddress(row[local]) != e.client || tableAddress(row[remote]) != e.server {
			continue
		}
		uid, uidErr := strconv.Atoi(row[owner])
		number, inodeErr := strconv.ParseUint(row[inode], 10, 64)
		if uidErr == nil && inodeErr == nil && number != 0 {
			return socket{uid: uid, inode: number}
		}
	}
	return socket{}
}

// tableAddress reads ADDRESS:PORT in hexadecimal, with the address as native 32-bit words.
func tableAddress(text string) netip.AddrPort {
	words, portText, _ := strings.Cut(text, ":")
	ip, ipErr := hex.DecodeString(words)
	port, portErr := strconv.ParseUint(portText, 16, 16)
	if ipErr != nil || portErr != nil {
		return netip.AddrPort{}
	}
	for word := ip; len(word) >= 4; word = word[4:] {
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	return endpoint(ip, uint16(port))
}
