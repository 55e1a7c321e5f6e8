package scripted_test

import (
	"reflect"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

func TestDirectives(t *testing.T) {
	t.Parallel()
	say, run := scripted.Say, scripted.Run
	const task = "Mention of script: say no\nscript: say One\r\n> script: run  ls -l \n- script: say Two\nscript: run pwd\n"
	for name, test := range map[string]struct {
		prompt  string
		results int
		want    []scripted.Step
	}{
		"Start":           {task, 0, []scripted.Step{say("One"), run("ls -l"), say("Two"), run("pwd")}},
		"AfterACommand":   {task, 1, []scripted.Step{say("Two"), run("pwd")}},
		"AfterThemAll":    {task, 5, []scripted.Step{}},
		"CommentsReplace": {task + "## New comments\nscript: hold gate\nscript: finish Done\n", 0, []scripted.Step{scripted.Hold("gate"), scripted.Finish("Done")}},
		"PlainComments":   {"script: say One\n## New comments\nThanks!", 0, []scripted.Step{say("One")}},
		"Faults":          {"script: fail 429\nscript: cut", 0, []scripted.Step{scripted.Fail(scripted.Failure{Status: 429}), scripted.Cut()}},
		"OwnTools": {"script: use read {\"path\": \"a b\"}\nscript: use read", 0, []scripted.Step{
			scripted.Use("read", map[string]any{"path": "a b"}), say(`The scripted model cannot follow "use read".`),
		}},
		"Mistakes": {"script: fail 200\nscript: run", 0, []scripted.Step{
			say(`The scripted model cannot follow "fail 200".`), say(`The scripted model cannot follow "run".`),
		}},
		"None": {"Write a poem.", 1, []scripted.Step{scripted.Finish("I looked at the folder, and the task is done."), say("The task is done.")}},
	} {
		if got := scripted.Directives(scripted.Turn{Prompt: test.prompt, Results: make([]string, test.results)}); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}
