-- name: SaveApproval :exec
INSERT INTO approvals (
    id, company_id, type, status, payload, subject_agent_id, requested_by_agent_id,
    requested_by_user_id, decision_note, decided_by_user_id, decided_at, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    status = excluded.status, payload = excluded.payload, decision_note = excluded.decision_note,
    decided_by_user_id = excluded.decided_by_user_id, decided_at = excluded.decided_at,
    updated_at = excluded.updated_at;

-- name: GetApproval :one
SELECT * FROM approvals WHERE id = ?;

-- name: ListApprovals :many
SELECT * FROM approvals WHERE company_id = ? ORDER BY rowid DESC LIMIT ?;

-- name: ListApprovalsInStatus :many
SELECT * FROM approvals INDEXED BY approvals_by_company WHERE company_id = ? AND status IN (sqlc.slice('statuses')) ORDER BY rowid DESC;

-- name: ListPendingApprovalsAboutAgent :many
SELECT * FROM approvals WHERE subject_agent_id = ? AND status IN ('pending', 'revision_requested');

-- name: ListApprovalsOfIssue :many
SELECT approvals.* FROM approval_issues JOIN approvals ON approvals.id = approval_issues.approval_id
WHERE approval_issues.issue_id = ? ORDER BY approvals.rowid;

-- CountPendingApprovalsOfIssue leaves out a runaway stop: that holds a wake, and its end wakes nobody.
-- name: CountPendingApprovalsOfIssue :one
SELECT count(*) FROM approval_issues JOIN approvals ON approvals.id = approval_issues.approval_id
WHERE approval_issues.issue_id = ? AND approvals.status = 'pending' AND approvals.type != 'runaway_work';

-- name: LinkApproval :exec
INSERT INTO approval_issues (approval_id, issue_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: ListIssuesOfApproval :many
SELECT issues.* FROM approval_issues JOIN issues ON issues.id = approval_issues.issue_id
WHERE approval_issues.approval_id = ? ORDER BY issues.issue_number;

-- name: UnlinkApproval :exec
DELETE FROM approval_issues WHERE approval_id = ? AND issue_id = ?;

-- name: ListApprovalsOfRequester :many
SELECT * FROM approvals WHERE requested_by_agent_id = ? AND updated_at >= ? ORDER BY updated_at;

-- name: InsertApprovalComment :exec
INSERT INTO approval_comments (
    id, company_id, approval_id, body, author_agent_id, author_user_id, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: ListApprovalComments :many
SELECT * FROM approval_comments WHERE approval_id = ? ORDER BY created_at, rowid;
