//go:build slow

package app_test

import "testing"

func TestStoryMatrixOnAHost(t *testing.T) { storyMatrix(t, storyOnAHost) }
