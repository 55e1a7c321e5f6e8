// Package soak runs a company of scripted agents through a seeded schedule of faults, and checks
// what must hold in spite of them. docs/reliability.md lists both. It needs Linux.
package soak
