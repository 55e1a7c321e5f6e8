-- name: SaveWorktree :exec
INSERT INTO worktrees (
    issue_id, company_id, project_id, agent_id, name, repository, branch, target_branch, unmerged,
    files_changed, additions, deletions, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (issue_id) DO UPDATE SET
    project_id = excluded.project_id, agent_id = excluded.agent_id, repository = excluded.repository,
    updated_at = excluded.updated_at;

-- name: SetWorktreeCounts :exec
UPDATE worktrees SET unmerged = ?, files_changed = ?, additions = ?, deletions = ?, updated_at = ?
WHERE issue_id = ?;

-- name: GetWorktree :one
SELECT * FROM worktrees WHERE issue_id = ?;

-- name: ListWorktrees :many
SELECT sqlc.embed(worktrees), issues.identifier, issues.title
FROM worktrees JOIN issues ON issues.id = worktrees.issue_id
WHERE (CAST(@company_id AS TEXT) = '' OR worktrees.company_id = @company_id)
    AND (CAST(@project_id AS TEXT) = '' OR worktrees.project_id = @project_id)
ORDER BY worktrees.rowid;

-- ListRelatedWorktrees gives the unmerged work of a task's subtasks and blockers.
-- name: ListRelatedWorktrees :many
SELECT issues.identifier, worktrees.name
FROM worktrees JOIN issues ON issues.id = worktrees.issue_id
LEFT JOIN issue_blockers ON issue_blockers.blocker_id = issues.id AND issue_blockers.issue_id = CAST(@issue_id AS TEXT)
WHERE worktrees.unmerged AND (issues.parent_id = CAST(@issue_id AS TEXT) OR issue_blockers.issue_id IS NOT NULL)
ORDER BY issues.issue_number;

-- name: DeleteWorktree :exec
DELETE FROM worktrees WHERE issue_id = ?;

-- name: GetStrayWorktree :one
SELECT * FROM stray_worktrees WHERE issue_id = ?;

-- name: ListStrayWorktrees :many
SELECT issue_id FROM stray_worktrees;

-- name: DeleteStrayWorktree :exec
DELETE FROM stray_worktrees WHERE issue_id = ?;

-- name: SpareStrayBranch :exec
UPDATE stray_worktrees SET branch = '' WHERE issue_id = ?;
