package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
)

// parkBy has a plugin's job do something that ends its worker, until the plugin is parked.
func (w *world) parkBy(key, script, words string) {
	t := w.t
	t.Helper()
	p := w.addRawPlugin(key, tree{"act.sh": script})
	first := w.get(p.route).Get("worker.pid")
	w.post(p.route+"/jobs/act/trigger", nil)
	has(t, p.awaitWorker("running", "1"), object{"status": "ready"})
	equal(t, isRunning(first), false)
	has(t, w.get(p.route+"/jobs"), object{"0.lastRun.status": "failed"})

	w.post(p.route+"/jobs/act/trigger", nil)
	contains(t, w.until(p.route, "status", "error").Get("lastError").Str, words)
	p.awaitWorker("stopped", "2")
	w.refused(http.StatusBadGateway, words, "POST", p.route+"/actions/act", nil)
	has(t, w.post(p.route+"/enable", nil), object{"status": "ready", "lastError": "", "worker.totalCrashes": 0})
}

func TestAFaultyWorkerIsRestartedThenParkedWhileOthersCarryOn(t *testing.T) {
	t.Parallel()
	w := startApp(t, withPluginPolicy(func(policy *plugin.Policy) {
		policy.Restarts, policy.RequestRate, policy.Flood = policy.Restarts[:1], 20, 100*time.Millisecond
	}))
	bystander := w.addRawPlugin("bystander", nil)
	const flooding = "flooding the app with output"
	for key, fault := range map[string]struct{ script, words string }{
		"crash":    {`sleep 600 & echo 'Out of oil' >&2; exit 7`, "exited with code 7. It last printed:\nOut of oil"},
		"signal":   {`kill -9 $$`, "was ended by SIGKILL"},
		"junk":     {`yes '{"half":'`, "printing too much that is not a message"},
		"stderr":   {`yes 'Again' >&2`, flooding},
		"logs":     {`yes '{"jsonrpc":"2.0","method":"log","params":{"message":"Again"}}'`, flooding},
		"answers":  {`yes '{"jsonrpc":"2.0","id":999,"result":null}'`, flooding},
		"notices":  {`yes '{"jsonrpc":"2.0","method":"streams.emit"}'`, flooding},
		"requests": {`yes '{"jsonrpc":"2.0","id":1,"method":"config.get"}'`, "flooding the app with requests"},
	} {
		w.parkBy(key, fault.script, fault.words)
		equal(t, bystander.run("result=1").Raw, "1")
	}
	has(t, w.get(bystander.route), object{"worker.totalCrashes": 0})
}

func TestAHungWorkerIsRestartedThenParked(t *testing.T) {
	t.Parallel()
	w := startApp(t, withPluginPolicy(func(policy *plugin.Policy) {
		policy.Restarts, policy.Job, policy.Probe = policy.Restarts[:1], 200*time.Millisecond, 50*time.Millisecond
	}))
	w.parkBy("lamp", "sleep 600", "stopped answering")
}

func TestAWorkerWaitsOutItsBackOffUnlessTheUserStepsIn(t *testing.T) {
	t.Parallel()
	w := startApp(t, withPluginPolicy(func(policy *plugin.Policy) { policy.Restarts = []time.Duration{time.Millisecond, time.Hour} }))
	p := w.addRawPlugin("lamp", nil)
	p.write(tree{"start.sh": "exit 2"})
	p.try("exit 1")
	waiting := p.awaitWorker("backoff", "2")
	equal(t, time.Until(waiting.Get("worker.nextRestartAt").Time()) > 30*time.Minute, true)
	has(t, waiting, object{"status": "ready", "worker.consecutiveCrashes": 2, "worker.pid": ""})
	w.refused(http.StatusBadGateway, "about to be restarted", "POST", p.route+"/actions/act", nil)
	p.write(tree{"start.sh": ""})
	has(t, w.post(p.route+"/enable", nil), object{"worker.status": "running"})
}

func TestCrashesThatAreFarApartParkNothing(t *testing.T) {
	t.Parallel()
	p := startApp(t, withPluginPolicy(func(policy *plugin.Policy) { policy.Steady = 0 })).addRawPlugin("lamp", nil)
	for _, crashes := range []string{"1", "2", "3"} {
		p.try("exit 1")
		has(t, p.awaitWorker("running", crashes), object{"worker.consecutiveCrashes": 1})
	}
}

func TestAStrayLineOrABurstOfRequestsIsForgiven(t *testing.T) {
	t.Parallel()
	w := startApp(t, withPluginPolicy(func(policy *plugin.Policy) { policy.RequestRate = 100 }))
	p := w.addRawPlugin("lamp", tree{"start.sh": "echo 'Starting up'"})
	equal(t, p.run(`printf 'Hello \377\n[1]\n\n'; result=1`).Raw, "1")
	has(t, p.logged("Hello", "1"), object{"#.level": `["stdout","stdout","stdout"]`})
	equal(t, p.run(`for _ in $(seq 130); do ask config.get '{}'; done`).Get("result").Raw, "{}")
	has(t, w.get(p.route), object{"worker.totalCrashes": 0})
}

func TestARestartedWorkerGetsItsConfigsAgainAndNoOldSubscription(t *testing.T) {
	t.Parallel()
	w := startApp(t, quickRestarts)
	p := w.addRawPlugin("lamp", tree{"start.sh": `ask events.subscribe '{"eventPattern":"issue.created"}'`})
	p.configure(w.addCompany("Second"), object{"colour": "amber"})
	p.configure(w.company, object{"colour": "blue"})
	w.addIssue(nil)
	p.logged("onEvent", "1")

	p.write(tree{"start.sh": `ask events.subscribe '{"eventPattern":"goal.created"}'`})
	p.try("kill -9 $$")
	p.awaitWorker("running", "1")
	w.addIssue(nil)
	w.create(w.company+"/goals", object{"title": "Light"})
	newestFirst := p.logged("goal.created", "1").Get(`#(level=="stderr")#.message`).Array()
	equal(t, len(newestFirst), 6)
	for at, words := range []string{"goal.created", "blue", "amber", "issue.created"} {
		contains(t, newestFirst[at].Str, words)
	}
}

func TestAWorkerThatIgnoresItsShutdownDoesNotHoldUpTheApp(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	p := w.addRawPlugin("lamp", tree{"act.sh": "echo 'At work' >&2; sleep 600"})
	pid := w.get(p.route).Get("worker.pid")
	w.post(p.route+"/jobs/act/trigger", nil)
	p.logged("At work", "1")
	w.stop()
	equal(t, isRunning(pid), false)
	w.start()
	has(t, w.get(p.route+"/jobs"), object{"0.lastRun.status": "cancelled"})
	has(t, p.awaitWorker("running", "0"), object{"status": "ready"})
}
