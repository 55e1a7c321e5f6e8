//go:build slow

package app_test

import "testing"

func TestStoryMatrixOnDaytona(t *testing.T) { storyMatrix(t, hiringStoryOnDaytona) }
