package cost

import (
	"testing"
)

func TestNoCellCanBecomeAFormula(t *testing.T) {
	t.Parallel()
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1",
		"  =1": "'  =1", "\u200b=1": "'\u200b=1", "\x00=1": "'\x00=1", `"=1`: `'"=1`,
		"\t=1": "\t'=1", "\r=1": "\r'=1", "a\n=1": "a\n'=1", "a;=1;@b": "a;'=1;'@b", `a",=1`: `a",'=1`,
		"gpt-5 = fast, mail a@b": "gpt-5 = fast, mail a@b", "": "",
	} {
		if got := inert(cell); got != want {
			t.Errorf("inert(%q) = %q, want %q", cell, got, want)
		}
	}
}
