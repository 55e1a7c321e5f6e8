-- name: ListIssuesInOrder :many
SELECT * FROM issues WHERE company_id = ? ORDER BY issue_number;

-- name: SetIssueNumbering :exec
UPDATE companies SET issue_prefix = ?, issue_counter = ? WHERE id = ?;
