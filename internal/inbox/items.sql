-- Everything in the company :company that needs the user, one row each. Every branch starts
-- from an index over open records, so the cost does not grow with the company's history.
-- A reply or a revision brings an approval back to the top.
SELECT 'approval' AS kind, id, updated_at AS since
FROM approvals WHERE company_id = :company AND status = 'pending'

UNION ALL
SELECT 'card', id, created_at
FROM interactions WHERE company_id = :company AND status = 'pending'

UNION ALL
SELECT 'permission', id, created_at
FROM permission_requests WHERE company_id = :company AND status = 'pending'

UNION ALL
SELECT needs.kind, needs.id, needs.since FROM (
    -- A budget stop, like any other that has an approval, is listed as that approval.
    SELECT 'wait' AS kind, issue_id AS id, since,
        kind IN ('keychain', 'secret', 'program', 'environment', 'agent_paused', 'blocker') AS holds_wake
    FROM waits
    WHERE company_id = :company
      AND kind IN ('account', 'keychain', 'secret', 'program', 'environment', 'stopped', 'failed', 'stalled', 'blocked', 'agent_paused', 'blocker')
      AND (kind != 'agent_paused' OR EXISTS (
          SELECT 1 FROM issues JOIN agents ON agents.id = issues.assignee_agent_id
          WHERE issues.id = waits.issue_id AND agents.pause_reason = 'manual'))
      -- A cancelled blocker will never be done.
      AND (kind != 'blocker' OR EXISTS (
          SELECT 1 FROM issue_blockers CROSS JOIN issues ON issues.id = issue_blockers.blocker_id
          WHERE issue_blockers.issue_id = waits.issue_id AND issues.status = 'cancelled'))

    UNION ALL
    SELECT iif(status = 'blocked', 'blocked', 'review'), id, updated_at, FALSE
    FROM issues INDEXED BY issues_by_status
    WHERE company_id = :company AND status IN ('blocked', 'in_review')
      AND NOT EXISTS (SELECT 1 FROM waits WHERE waits.issue_id = issues.id)
      AND (status != 'blocked' OR NOT EXISTS (
          SELECT 1 FROM issue_blockers CROSS JOIN issues AS blocker ON blocker.id = issue_blockers.blocker_id
          WHERE issue_blockers.issue_id = issues.id AND blocker.status NOT IN ('done', 'cancelled')))

    UNION ALL
    SELECT 'assigned', id, updated_at, FALSE
    FROM issues INDEXED BY issues_of_user
    WHERE company_id = :company AND status IN ('todo', 'in_progress') AND assignee_user_id IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM waits WHERE waits.issue_id = issues.id)

    -- A task waits for this one, which nobody will start. The user knows of a blocker that is their own.
    UNION ALL
    SELECT 'needed', id, updated_at, FALSE
    FROM issues
    WHERE id IN (
          SELECT child.id FROM waits CROSS JOIN issues AS child ON child.parent_id = waits.issue_id
          WHERE waits.kind = 'subtasks' AND waits.company_id = :company
          UNION ALL
          SELECT blocker.id FROM waits
          CROSS JOIN issue_blockers ON issue_blockers.issue_id = waits.issue_id
          CROSS JOIN issues AS blocker ON blocker.id = issue_blockers.blocker_id
          WHERE waits.kind = 'blocker' AND waits.company_id = :company AND blocker.created_by_agent_id IS NOT NULL)
      AND (status = 'backlog' OR (status = 'todo' AND coalesce(assignee_agent_id, assignee_user_id) IS NULL))
      AND NOT EXISTS (SELECT 1 FROM waits WHERE waits.issue_id = issues.id)

    -- An open task's changes are shown with whatever else it needs.
    UNION ALL
    SELECT 'changes', issue_id, worktrees.updated_at, FALSE
    FROM worktrees CROSS JOIN issues ON issues.id = worktrees.issue_id
    WHERE worktrees.company_id = :company AND unmerged AND issues.status IN ('done', 'cancelled')
) AS needs CROSS JOIN issues AS task ON task.id = needs.id
WHERE task.hidden_at IS NULL AND task.execution_run_id IS NULL
  -- A card or an approval stands for its task.
  AND NOT EXISTS (SELECT 1 FROM interactions WHERE issue_id = task.id AND status = 'pending')
  AND NOT EXISTS (
      SELECT 1 FROM approval_issues CROSS JOIN approvals ON approvals.id = approval_issues.approval_id
      WHERE approval_issues.issue_id = task.id AND approvals.status = 'pending')
  -- The user has answered, and the run is about to start.
  AND (needs.holds_wake OR NOT EXISTS (
      SELECT 1 FROM wakes
      WHERE status = 'pending' AND agent_id = task.assignee_agent_id AND coalesce(issue_id, '') = task.id AND NOT by_agents))
