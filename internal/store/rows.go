package store

import (
	"context"
	"iter"
)

// Rows runs a query that is built at run time, and yields its rows as they are read. columns
// returns pointers to a row's fields, in the query's order. An error is yielded last.
func Rows[Row any](ctx context.Context, tx *Tx, columns func(*Row) []any, query string, args ...any) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		var none Row
		rows, err := tx.SQL.QueryContext(ctx, query, args...)
		if err != nil {
			yield(none, err)
			return
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var row Row
			if err := rows.Scan(columns(&row)...); !yield(row, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(none, err)
		}
	}
}

// Collect returns all that Rows yields.
func Collect[Row any](rows iter.Seq2[Row, error]) ([]Row, error) {
	var all []Row
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}
