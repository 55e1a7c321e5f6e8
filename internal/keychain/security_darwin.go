package keychain

/*
#cgo CFLAGS: -Wno-deprecated-declarations
#cgo LDFLAGS: -framework Security
#include <Security/Security.h>

static int defaultKeychainUnlocked(int *unlocked) {
	SecKeychainStatus status = 0;
	OSStatus result = SecKeychainGetStatus(NULL, &status);
	*unlocked = (status & kSecUnlockStateStatus) != 0;
	return result;
}
*/
import "C"

import "fmt"

// Result codes from SecBase.h.
const (
	codeSuccess           = 0
	codeNotAvailable      = -25291
	codeNoSuchKeychain    = -25294
	codeNoDefaultKeychain = -25307
)

// defaultKeychainStatus uses the framework because every subcommand of
// /usr/bin/security that reveals the lock state may also show a prompt.
func defaultKeychainStatus() Status {
	var unlocked C.int
	switch code := int(C.defaultKeychainUnlocked(&unlocked)); code {
	case codeSuccess:
		if unlocked == 0 {
			return statusLocked
		}
		return statusReady
	case codeNotAvailable, codeNoSuchKeychain, codeNoDefaultKeychain:
		return absent("This user has no default keychain. Create one in Keychain Access.")
	default:
		return failed(fmt.Errorf("status %d", code))
	}
}
