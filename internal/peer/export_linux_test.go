package peer

import "net"

var CheckAs = checkAs

// Inodes returns the peer's socket as sock_diag and as /proc/net each report it.
func Inodes(conn net.Conn) (byNetlink, byTable uint64) {
	e := ends{client: addressOf(conn.RemoteAddr()), server: addressOf(conn.LocalAddr())}
	found, _ := askKernel(e)
	return found.inode, searchTables(e).inode
}
