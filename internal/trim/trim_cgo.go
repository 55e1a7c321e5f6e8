//go:build cgo

package trim

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim(void) { malloc_trim(0); }
#else
static void trim(void) {}
#endif
*/
import "C"

// trimC is needed with glibc, which keeps freed memory that lies below a block in use.
func trimC() { C.trim() }
