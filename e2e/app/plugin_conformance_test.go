package app_test

import "testing"

func TestPluginConformance(t *testing.T) {
	t.Parallel()
	for _, runtime := range []probeRuntime{goProbe, nodeProbe} {
		p := startApp(t).installPlugin(runtime, nil, nil)
		p.configure(object{"greeting": "x"})
		has(t, p.call("companies.get", nil), object{"id": p.companyID})
		has(t, p.unscoped(probeStep("config.get", nil), noteStep("a")), object{"0.result.greeting": "x"})
		p.exactly("a", 1)
	}
}
