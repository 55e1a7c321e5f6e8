// The part of the Security framework that the app calls, for scripts/vet-darwin.sh. No build uses it.
#include <stddef.h>
#include <stdint.h>

typedef int32_t OSStatus;
typedef uint32_t SecKeychainStatus;
typedef struct SecKeychain *SecKeychainRef;

enum { kSecUnlockStateStatus = 1 };

OSStatus SecKeychainGetStatus(SecKeychainRef, SecKeychainStatus *);
