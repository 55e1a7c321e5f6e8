package pack

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/slug"
)

const maxSlugBytes = 60

// Slugs hands out slugs that differ from each other. It counts the claims on each.
type Slugs map[string]int

// For returns a free slug made from name, or from fallback if name has no Latin letter or digit.
func (s Slugs) For(name, fallback string) string {
	base := cmp.Or(slug.Of(name), fallback)
	return s.claim(strings.TrimSuffix(base[:min(len(base), maxSlugBytes)], "-"))
}

func (s Slugs) claim(base string) string {
	free := base
	for s[free] > 0 {
		s[base]++
		free = base + "-" + strconv.Itoa(s[base])
	}
	s[free] = 1
	return free
}
