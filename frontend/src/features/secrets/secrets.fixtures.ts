import { ago, idOf } from "@/gallery";
import type { Secret } from "./queries";

export function secret(name: string, fields: Partial<Secret> = {}): Secret {
  return {
    id: idOf(name),
    companyId: idOf("company"),
    name,
    key: "key",
    description: null,
    status: "active",
    scope: "company",
    provider: "local_encrypted",
    managedMode: "paperclip_managed",
    hasValue: true,
    latestVersion: 1,
    usedBy: [],
    createdByUserId: "local-board",
    lastRotatedAt: ago({ days: 3 }),
    createdAt: ago({ days: 3 }),
    updatedAt: ago({ days: 3 }),
    ...fields,
  };
}
