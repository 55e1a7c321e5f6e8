package app_test

import (
	"database/sql"
	"net/url"
	"path/filepath"

	_ "github.com/mattn/go-sqlite3"
)

// query runs a statement on the app's database, behind its back, and returns the one column.
func (w *world) query(statement string, arguments ...any) []string {
	w.t.Helper()
	address := url.URL{Scheme: "file", Path: filepath.Join(w.dataDir, "paperclip.db")}
	database, err := sql.Open("sqlite3", address.String())
	check(w.t, err)
	defer database.Close()
	rows, err := database.QueryContext(w.t.Context(), statement, arguments...)
	check(w.t, err)
	defer rows.Close()
	var values []string
	for rows.Next() {
		var value string
		check(w.t, rows.Scan(&value))
		values = append(values, value)
	}
	check(w.t, rows.Err())
	return values
}
