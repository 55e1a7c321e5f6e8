package app_test

import (
	"net/http"
	"path"
	"testing"
)

func TestAPluginReadsTheSecretsThatItsSettingsName(t *testing.T) {
	t.Parallel()
	w := startApp(t, quickRestarts)
	p := w.addRawPlugin("lamp", nil)
	named, _ := w.addSecret("Named", "pear-0123456789")
	other, _ := w.addSecret("Other", "plum-0123456789")
	resolve := func(route string) string { return `ask secrets.resolve '{"secretRef":"` + path.Base(route) + `"}'` }
	// It has no schema to mark the field.
	p.configure(w.company, object{"tokenRef": path.Base(named)})
	has(t, p.run(resolve(named)), object{"result": "pear-0123456789"})
	contains(t, p.run(resolve(other)).Get("error.message").Str, "not one that the company's settings")
	has(t, w.get(w.company+"/secrets"), object{`#(name=="Named").usedByPlugins`: `["Raw lamp"]`, `#(name=="Other").usedByPlugins`: ""})

	p.try(`echo "Refused pear-0123456789" >&2; exit 1`)
	lacks(t, w.until(p.route, "worker.totalCrashes", "1").Raw+p.logged("Refused", "2").Raw, "pear-")
}

func TestAnOlderPluginServesOneCompanyAndSaysSo(t *testing.T) {
	t.Parallel()
	w := startApp(t, quickRestarts)
	p := w.addRawPlugin("lamp", tree{"start.sh": `ask config.get '{}'
		case $result in *-32005*) say '"id":1,"error":{"code":-32005,"message":"Refused"}' ;; esac`})
	second := w.addCompany("Second")
	p.configure(w.company, object{"colour": "amber"})
	has(t, w.post(p.route+"/enable", nil), object{"status": "ready"})
	p.configure(second, object{"colour": "blue"})
	w.refused(http.StatusBadRequest, "2 have settings for it", "POST", p.route+"/enable", nil)
	w.expect(http.StatusOK, "DELETE", p.route+"/config?companyId="+path.Base(second), nil)
	has(t, w.get(p.route), object{"status": "ready", "worker.status": "running"})
}

func TestDeletingACompanyRemovesItsPluginData(t *testing.T) {
	t.Parallel()
	w := startApp(t, quickRestarts)
	p := w.addRawPlugin("lamp", nil)
	doomed := w.addCompany("Doomed")
	p.configure(doomed, object{"colour": "amber"})
	under := `"scopeKind":"company","scopeId":"` + path.Base(doomed) + `"`
	p.write(tree{"act.sh": `ask state.set '{` + under + `,"stateKey":"a"}'; ask entities.upsert '{` + under + `,"entityType":"b"}'; ` + saveNote})
	w.post(p.route+"/actions/act", object{"companyId": path.Base(doomed)})
	const counts = "SELECT (SELECT count(*) FROM plugin_configs) || (SELECT count(*) FROM plugin_state) || (SELECT count(*) FROM plugin_entities)"
	equal(t, w.query(counts)[0], "121")

	before := w.get(p.route).Get("worker.pid").Raw
	w.expect(http.StatusOK, "DELETE", doomed, nil)
	equal(t, w.query(counts)[0], "010")
	// The worker is restarted, so that it forgets the settings.
	w.until(p.route, `[worker].#(status=="running")#|#(pid!=`+before+`)#|#`, "1")
	has(t, p.run(readNote), object{"result": "kept"})
}
