-- name: ListDisabledTools :many
SELECT * FROM disabled_tools WHERE company_id IS NULL OR company_id = ?;

-- name: DisableTools :exec
INSERT INTO disabled_tools (company_id, switch) VALUES (?, ?);

-- name: EnableTools :exec
DELETE FROM disabled_tools WHERE company_id IS ? AND switch = ?;

-- ListIssuesContaining ignores case throughout a title, and for ASCII letters in a description.
-- name: ListIssuesContaining :many
SELECT * FROM issues
WHERE company_id = @company_id AND hidden_at IS NULL
    AND (CAST(@statuses AS TEXT) = '' OR instr(CAST(@statuses AS TEXT), status) > 0)
    AND (instr(title_key, CAST(@folded AS TEXT)) > 0 OR instr(lower(identifier), CAST(@folded AS TEXT)) > 0
        OR instr(lower(description), lower(CAST(@exact AS TEXT))) > 0)
ORDER BY updated_at DESC, issue_number DESC LIMIT @row_limit;
