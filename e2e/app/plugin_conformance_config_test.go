package app_test

import (
	"fmt"
	"net/http"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func (p probe) settings(config object) object {
	return object{"companyId": p.companyID, "configJson": config}
}

func (c conformance) validation() {
	before := c.get(c.route + "/config?companyId=" + c.companyID).Raw
	for _, route := range []string{"/config", "/config/test"} {
		refusal := c.refused(http.StatusBadRequest, "not valid", "POST", c.route+route, c.settings(object{"count": 0, "greeting": 1}))
		has(c.t, refusal, object{"fieldErrors.#.field": `["/count","/greeting"]`})
	}
	has(c.t, c.post(c.route+"/config/test", c.settings(object{"greeting": "Hello"})), object{"valid": true, "supported": true})
	has(c.t, c.post(c.route+"/config/test", c.settings(object{"greeting": "rude"})), object{"valid": false, "message": "That is rude."})
	equal(c.t, c.get(c.route+"/config?companyId="+c.companyID).Raw, before)

	contains(c.t, c.configure(object{"greeting": "rude"}).Get("refusal").Str, "that is rude")
	has(c.t, c.get(c.route+"/health"), object{"healthy": false})
	has(c.t, c.configure(object{"greeting": "Ahoy"}), object{"refusal": ""})
	has(c.t, c.get(c.route+"/health"), object{"healthy": true})
}

func (c conformance) secrets() {
	const token, older = "pasted-7c41e09b55d2", "pasted-a90f33e1b7c8"
	c.configure(object{"greeting": "Ahoy", "token": token, "olderToken": older})
	config := c.call("config.get", nil)
	has(c.t, config, object{"token.type": "secret_ref"})
	reference := object{"secretRef": config.Get("token").Value()}
	equal(c.t, c.call("secrets.resolve", reference).Str, token)
	equal(c.t, c.call("secrets.resolve", object{"secretRef": config.Get("olderToken").Str}).Str, older)
	contains(c.t, c.get(c.company+"/secrets").Raw, "Probe: Token")

	_, unbound := c.addSecret("Printer", "printer-password-1234")
	refusedWith(c.t, c.outcome("secrets.resolve", object{"secretRef": unbound}), pluginsdk.CodeInternal, "not one that the company's settings")
	refusedWith(c.t, c.in(c.otherID).outcome("secrets.resolve", reference), pluginsdk.CodeInternal, "not one that the company's settings")
	c.refused(http.StatusBadRequest, "does not have", "POST", c.route+"/config", c.in(c.otherID).settings(object{"token": reference["secretRef"]}))

	c.call("probe.log", object{"message": "Signing in with " + token})
	c.logs("Signing in with")
	c.call("activity.log", object{"message": "Signed in with " + token, "metadata": object{"with": older}})
	failure := c.refused(http.StatusBadGateway, "Bad token", "POST", c.route+"/actions/run", c.script(fatalStep("probe.fail", object{"message": "Bad token " + token})))
	lacks(c.t, failure.Raw+c.notes("config", 1).Raw, token)
	c.nowhereKept(token, older)
}

func (c conformance) secondCompany() {
	first, second := c.bare, c.bare.in(c.otherID)
	const words = "serves one company at a time"
	serves := func(both bool) {
		c.t.Helper()
		has(c.t, c.get(first.route+"/config?companyId="+first.companyID), object{"refusal": ""})
		first.call("config.get", nil)
		health, saved := c.get(first.route+"/health"), c.get(first.route+"/config?companyId="+second.companyID)
		has(c.t, health, object{"healthy": both})
		if both {
			has(c.t, saved, object{"refusal": ""})
			second.call("config.get", nil)
			return
		}
		contains(c.t, saved.Get("refusal").Str, words)
		contains(c.t, health.Get(`checks.#(name=="config").message`).Str, "Rival: Bare "+words)
		c.refused(http.StatusConflict, words, "POST", second.route+"/actions/run", second.script())
		lacks(c.t, first.notes("config", 1).Raw, "Hej")
	}
	ours, theirs := object{"greeting": "Ahoy", "count": 1}, object{"greeting": "Hej"}
	first.configure(ours)
	contains(c.t, second.configure(theirs).Get("refusal").Str, words)
	serves(false)
	second.configure(ours)
	serves(true)

	// The worker's own guard lets through whichever company it last heard of, so the host must ask again.
	second.configure(theirs)
	serves(false)
	second.configure(ours)
	first.configure(ours)
	serves(true)
	first.configure(object{"greeting": "Ahoy", "count": 2})
	serves(false)
	second.configure(theirs)
}

func (c conformance) configAtSetup() {
	p := c.installPlugin(c.runtime, bareManifest("older"), object{"noConfigHook": true})
	has(c.t, p.exactly("setup", 1), object{"0.result": "{}"})
	p.configure(object{"greeting": "Ahoy"})
	has(c.t, p.exactly("setup", 1), object{"0.result.greeting": "Ahoy"})
	c.expect(http.StatusOK, "DELETE", p.route+"?purge=true", nil)
}

func (c conformance) replay() {
	has(c.t, c.exactly("config", 2), object{"#.companyId": fmt.Sprintf("[%q,%q]", c.otherID, c.companyID), "#.config.greeting": `["Hej","Ahoy"]`})
	outOfScope(c.t, c.notes("setup", 1).Get("0"), "company context is required")
	has(c.t, c.bare.exactly("config", 1), object{"0.companyId": c.companyID, "0.config.count": 2})
	contains(c.t, c.get(c.bare.route+"/config?companyId="+c.otherID).Get("refusal").Str, "serves one company at a time")
	has(c.t, c.call("entities.list", nil), object{"#": 2})
}
