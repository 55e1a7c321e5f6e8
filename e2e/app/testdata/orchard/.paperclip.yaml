schema: "paperclip/v1"
agents:
  osk:
    role: "engineer"
    adapter:
      config:
        args:
          - "-c"
          - "echo pressed $CRATE_SIZE"
        command: "sh"
      type: "process"
    inputs:
      env:
        CRATE_SIZE:
          kind: "plain"
          default: "20 kg"
          requirement: "optional"
  tomo:
    role: "copywriter"
    adapter:
      config:
        model: "gemini-pro"
      type: "gemini_local"
    inputs:
      env:
        GEMINI_API_KEY:
          kind: "secret"
          default: ""
          requirement: "optional"
        PRINT_SHOP_TOKEN:
          kind: "secret"
          default: ""
          requirement: "optional"
  wren:
    role: "ceo"
    capabilities: "Plans the season."
    adapter:
      config:
        engine: "cli"
      type: "claude_local"
    runtime:
      aiConnection:
        connectionId: "0a0b0c0d-1111-4222-8333-444455556666"
        grantId: "0a0b0c0d-1111-4222-8333-777788889999"
        method: "api_key"
        mode: "shared"
        provider: "anthropic"
    permissions:
      canCreateAgents: true
      canCreateSkills: false
    permissionGrants:
      -
        permissionKey: "agents:configure"
      -
        permissionKey: "tasks:assign"
    budgetMonthlyCents: 2500
blobs:
  -
    byteSize: 32
    contentType: "text/plain"
    sha256: "dd657b168e63029c49104effd37f7a8b622db56e79279b5b05308bedc726e397"
embeddedAssets:
  -
    assetId: "6f1d2c3a-8b4e-4c5d-9e6f-7a8b9c0d1e2f"
    contentType: "text/plain"
    originalFilename: "rows.txt"
    sha256: "dd657b168e63029c49104effd37f7a8b622db56e79279b5b05308bedc726e397"
labels:
  -
    name: "outdoors"
    color: "#4d7c0f"
projects:
  autumn-harvest:
    leadAgentSlug: "wren"
    status: "in_progress"
    targetDate: "2026-11-15"
routines:
  frost-watch:
    triggers:
      -
        kind: "schedule"
        cronExpression: "30 6 1 1 *"
        timezone: "Europe/Oslo"
      -
        kind: "webhook"
        signingMode: "bearer"
schemaVersion: 7
sidebar:
  agents:
    - "wren"
    - "osk"
    - "tomo"
tasks:
  hil-1:
    createdAt: "2026-09-01T08:00:00.000Z"
    identifier: "HIL-1"
    priority: "high"
    status: "backlog"
    updatedAt: "2026-09-01T08:00:00.000Z"
  hil-2:
    createdAt: "2026-09-01T08:05:00.000Z"
    identifier: "HIL-2"
    parent: "hil-1"
    priority: "medium"
    status: "todo"
    updatedAt: "2026-09-01T08:05:00.000Z"
  hil-4:
    attachments:
      -
        byteSize: 32
        commentIndex: 1
        contentType: "text/plain"
        originalFilename: "rows.txt"
        sha256: "dd657b168e63029c49104effd37f7a8b622db56e79279b5b05308bedc726e397"
    comments:
      -
        authorType: "user"
        body: "Leave out the pear tree."
        createdAt: "2026-09-02T10:00:00.000Z"
      -
        authorAgentSlug: "wren"
        authorType: "agent"
        body: "Forty in all.\nThe list is attached."
        createdAt: "2026-09-02T11:00:00.000Z"
    completedAt: "2026-09-02T11:00:00.000Z"
    createdAt: "2026-09-01T08:10:00.000Z"
    documents:
      -
        title: "Plan"
        format: "markdown"
        key: "plan"
        path: "tasks/hil-4/documents/plan.md"
    identifier: "HIL-4"
    labels:
      - "outdoors"
    priority: "low"
    status: "done"
    updatedAt: "2026-09-02T11:00:00.000Z"
    workProducts:
      -
        title: "Tree count"
        type: "artifact"
  hil-7:
    blockedBy:
      - "hil-2"
    createdAt: "2026-09-03T09:00:00.000Z"
    identifier: "HIL-7"
    parent: "hil-1"
    priority: "medium"
    status: "blocked"
    updatedAt: "2026-09-03T09:00:00.000Z"
