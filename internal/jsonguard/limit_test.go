package jsonguard

import "testing"

func TestMeasure(t *testing.T) {
	t.Parallel()
	for document, want := range map[string][2]int{
		``:                               {0, 0},
		`-1.5e3`:                         {0, 1},
		` [ ] `:                          {1, 1},
		`[true,null,[{}]]`:               {3, 5},
		`{"a" : 1, "b": {"c": [2, 3]}}`:  {3, 6},
		`["[{,,\"", "\\", "]]", [",["]]`: {2, 6},
		`[[["cut short`:                  {3, 4},
	} {
		if depth, values := measure([]byte(document)); [2]int{depth, values} != want {
			t.Errorf("%s is %d deep with %d values, want %v", document, depth, values, want)
		}
	}
}
