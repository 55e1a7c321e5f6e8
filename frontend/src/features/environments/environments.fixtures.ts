import type { Lease, SandboxProvider } from "@/api/types";
import { ago, company, environment, idOf, staff } from "@/gallery";

export const daytona: SandboxProvider = {
  provider: "daytona",
  displayName: "Daytona",
  description: "Sandboxes in Daytona’s cloud.",
  available: true,
  reason: null,
  supportsReusableLeases: true,
  configSchema: {
    type: "object",
    required: ["apiKey"],
    properties: {
      apiKey: { type: "string", format: "secret-ref", title: "API key" },
      cpu: { type: "integer", title: "Processor cores", default: 4 },
      image: { type: "string", description: "The image that a machine starts from.", default: "daytonaio/sandbox" },
    },
  },
};

export const sandbox = environment({
  name: "Sandbox",
  driver: "sandbox",
  config: { provider: "local", readableFolders: ["/opt/maps"], writableFolders: [] },
});

export const buildHost = environment({
  name: "Build host",
  driver: "ssh",
  hasKey: true,
  config: { host: "build.example", port: 22, username: "agents", knownHosts: "build.example ssh-ed25519 old" },
  agents: [{ id: idOf("stranger"), companyId: idOf("another company"), name: "Omar" }],
});

export const cloud = environment({
  name: "Cloud",
  driver: "sandbox",
  config: { provider: "daytona", reuseLease: true },
});

export function lease(hours: number, fields: Partial<Lease> = {}): Lease {
  const at = ago({ hours });
  return {
    id: idOf(`lease ${hours}`),
    companyId: company().id,
    environmentId: cloud.id,
    agentId: staff.ada.id,
    issueId: null,
    heartbeatRunId: idOf(`run ${hours}`),
    status: "released",
    leasePolicy: "ephemeral",
    provider: "daytona",
    providerLeaseId: idOf(`machine ${hours}`),
    failureReason: null,
    cleanupStatus: null,
    metadata: null,
    acquiredAt: at,
    lastUsedAt: at,
    expiresAt: null,
    releasedAt: null,
    createdAt: at,
    updatedAt: at,
    ...fields,
  };
}

export const stuck = lease(5, {
  status: "pending_cleanup",
  cleanupStatus: "failed",
  failureReason: "Daytona refused the API key.",
});

export const hostKeyProbe = (code: string) => ({
  ok: false,
  driver: "ssh" as const,
  summary: "The host’s key is not trusted.",
  details: {
    code,
    fingerprint: "SHA256:3mN0qXk1v8yGdT5rW2hLs7uZc4eJpA9bF6oYiK0xVtE",
    knownHosts: "build.example ssh-ed25519 new",
  },
});
