package column

import "maps"

// Merged returns a copy of base with the members of changes. A null removes a member. The result is never nil.
func Merged(base, changes Object) Object {
	result := Object{}
	maps.Copy(result, base)
	maps.Copy(result, changes)
	maps.DeleteFunc(result, func(_ string, value any) bool { return value == nil })
	return result
}
