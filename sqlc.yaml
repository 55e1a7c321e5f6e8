version: "2"
sql:
  - engine: sqlite
    schema: internal/store/migrations
    queries: internal/store/queries
    gen:
      go:
        package: db
        out: internal/store/db
        emit_json_tags: true
        json_tags_case_style: camel
        emit_pointers_for_null_types: true
        emit_empty_slices: true
        initialisms: [id, url, json, api, pid]
        overrides:
          - db_type: INT_MS
            go_type: &time
              import: github.com/paperclip-desktop/paperclip-desktop/internal/store/column
              type: Time
          - db_type: INT_MS
            nullable: true
            go_type: { <<: *time, pointer: true }
          - db_type: JSON_TEXT
            go_type: &object
              import: github.com/paperclip-desktop/paperclip-desktop/internal/store/column
              type: Object
          - db_type: JSON_TEXT
            nullable: true
            go_type: *object

          # Rows are embedded in API records. These columns stay out of replies.
          - { column: agents.can_create_agents, go_struct_tag: 'json:"-"' }
          - { column: agents.can_create_skills, go_struct_tag: 'json:"-"' }
          - { column: agents.can_assign_tasks, go_struct_tag: 'json:"-"' }
          - { column: agents.instructions_entry_file, go_struct_tag: 'json:"-"' }
          - { column: agents.next_timer_at, go_struct_tag: 'json:"-"' }
          - { column: agent_keys.token_hash, go_struct_tag: 'json:"-"' }
          - { column: issues.title_key, go_struct_tag: 'json:"-"' }
          - { column: issues.priority_rank, go_struct_tag: 'json:"-"' }
          - { column: issues.idempotency_key, go_struct_tag: 'json:"-"' }
          - { column: comments.position, go_struct_tag: 'json:"-"' }
          - { column: runs.account_id, go_struct_tag: 'json:"-"' }
          - { column: routines.variables_json, go_struct_tag: 'json:"-"' }
          - { column: routines.approval_id, go_struct_tag: 'json:"-"' }
          - { column: routines.agent_firings, go_struct_tag: 'json:"-"' }
          - { column: routine_triggers.key_id, go_struct_tag: 'json:"-"' }
          - { column: routine_triggers.key_store, go_struct_tag: 'json:"-"' }
          - { column: routine_runs.signature_hash, go_struct_tag: 'json:"-"' }
          - { column: secrets.key_id, go_struct_tag: 'json:"-"' }
          - { column: secrets.key_store, go_struct_tag: 'json:"-"' }
          - { column: runs.program, go_struct_tag: 'json:"-"' }
          - { column: runs.stop_reason, go_struct_tag: 'json:"-"' }
          - { column: cost_events.nano_dollars, go_struct_tag: 'json:"-"' }
          - { column: budget_policies.id, go_struct_tag: 'json:"policyId"' }
          - { column: budget_policies.agent_id, go_struct_tag: 'json:"-"' }
          - { column: budget_policies.project_id, go_struct_tag: 'json:"-"' }
          - { column: approvals.subject_agent_id, go_struct_tag: 'json:"-"' }
          - { column: environments.key_id, go_struct_tag: 'json:"-"' }
          - { column: environments.key_store, go_struct_tag: 'json:"-"' }
          - { column: plugins.folder, go_struct_tag: 'json:"-"' }
          - { column: plugin_configs.position, go_struct_tag: 'json:"-"' }
          - { column: plugin_entities.plugin_id, go_struct_tag: 'json:"-"' }
          - { column: waits.issue_id, go_struct_tag: 'json:"-"' }
          - { column: waits.company_id, go_struct_tag: 'json:"-"' }

          # These tags describe the columns in the OpenAPI document.
          - { column: agents.metadata, go_struct_tag: 'nullable:"true"' }
          - { column: issues.unblock_descriptor, go_struct_tag: 'nullable:"true"' }
          - { column: runs.usage_json, go_struct_tag: 'nullable:"true"' }
          - { column: routine_runs.trigger_payload, go_struct_tag: 'nullable:"true"' }
          - { column: runs.result_json, go_struct_tag: 'nullable:"true"' }
          - { column: interactions.result, go_struct_tag: 'nullable:"true"' }
          - { column: run_events.payload, go_struct_tag: 'nullable:"true"' }
          - column: budget_policies.scope_type
            go_struct_tag: 'enum:"company,agent,project"'
          - column: budget_policies.metric
            go_struct_tag: 'enum:"billed_cents,subscription_tokens,subscription_runs"'
          - column: budget_policies.window_kind
            go_struct_tag: 'enum:"calendar_day_utc,calendar_month_utc,lifetime"'
          - column: budget_incidents.threshold_type
            go_struct_tag: 'enum:"soft,hard"'
          - column: budget_incidents.status
            go_struct_tag: 'enum:"open,dismissed,resolved"'
          - column: companies.status
            go_struct_tag: 'enum:"active,paused,archived"'
          - column: agents.status
            go_struct_tag: 'enum:"idle,running,error,paused,pending_approval,terminated"'
          - column: agents.role
            go_struct_tag: 'enum:"ceo,cto,cmo,cfo,security,engineer,designer,pm,qa,devops,researcher,general"'
          - column: goals.level
            go_struct_tag: 'enum:"company,team,agent,task"'
          - column: goals.status
            go_struct_tag: 'enum:"planned,active,achieved,cancelled"'
          - column: projects.status
            go_struct_tag: 'enum:"backlog,planned,in_progress,completed,cancelled"'
          - column: issues.status
            go_struct_tag: 'enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"'
          - column: issues.priority
            go_struct_tag: 'enum:"critical,high,medium,low"'
          - column: comments.author_type
            go_struct_tag: 'enum:"user,agent,system"'
          - column: runs.runtime_mode
            go_struct_tag: 'enum:"legacy,native"'
          - column: runs.status
            go_struct_tag: 'enum:"queued,running,succeeded,failed,cancelled,timed_out,interrupted"'
          - column: routines.status
            go_struct_tag: 'enum:"active,paused,archived"'
          - column: routines.priority
            go_struct_tag: 'enum:"critical,high,medium,low"'
          - column: routines.concurrency_policy
            go_struct_tag: 'enum:"coalesce_if_active,skip_if_active,always_enqueue"'
          - column: routines.catch_up_policy
            go_struct_tag: 'enum:"skip_missed,enqueue_missed_with_cap"'
          - column: routine_triggers.kind
            go_struct_tag: 'enum:"schedule,webhook,api"'
          - column: routine_runs.source
            go_struct_tag: 'enum:"schedule,webhook,manual,api"'
          - column: routine_runs.status
            go_struct_tag: 'enum:"received,issue_created,coalesced,skipped,completed,failed"'
          - column: secrets.status
            go_struct_tag: 'enum:"active,disabled"'
          - column: activity.actor_type
            go_struct_tag: 'enum:"user,agent,system"'
          - column: approvals.status
            go_struct_tag: 'enum:"pending,revision_requested,approved,rejected,cancelled"'
          - column: approvals.type
            go_struct_tag: 'enum:"hire_agent,change_agent,start_routine,budget_override_required,approve_ceo_strategy,request_board_approval,runaway_work"'
          - column: waits.kind
            go_struct_tag: 'enum:"account,keychain,secret,program,rate_limit,offline,disk,retry,blocker,subtasks,paused,agent_paused,archived,folder,capacity,lease,earlier_run,budget,approval,answer,stopped,environment,failed,stalled,blocked,runaway"'
          - { column: environments.metadata, go_struct_tag: 'nullable:"true"' }
          - { column: environment_leases.metadata, go_struct_tag: 'nullable:"true"' }
          - column: environments.driver
            go_struct_tag: 'enum:"local,ssh,sandbox,plugin"'
          - column: environments.status
            go_struct_tag: 'enum:"active,archived"'
          - column: environment_leases.status
            go_struct_tag: 'enum:"active,released,expired,failed,retained,pending_cleanup"'
          - column: plugins.status
            go_struct_tag: 'enum:"installed,ready,disabled,error,upgrade_pending,uninstalled"'
          - column: plugin_job_runs.status
            go_struct_tag: 'enum:"running,succeeded,failed,cancelled"'
          - column: plugin_job_runs.trigger
            go_struct_tag: 'enum:"schedule,manual"'
          - column: permission_rules.scope
            go_struct_tag: 'enum:"command,edits,call"'
          - column: interactions.kind
            go_struct_tag: 'enum:"connection_intent,ask_user_questions,request_confirmation,request_checkbox_confirmation,suggest_tasks"'
          - column: interactions.status
            go_struct_tag: 'enum:"pending,answered,accepted,rejected,expired,cancelled"'
