/** Everything that a story file imports. */
export { waitFor, within } from "@testing-library/dom";
export type { Decorator, Meta, PlayContext, StoryObj } from "./csf";
export { expect } from "./expect";
export { crowded, TEXT } from "./fixtures/crowded";
export { capabilities, environment, localEnvironment, sandboxHere } from "./fixtures/environments";
export { ago, idOf, NOW } from "./fixtures/fixed";
export { endpoint, managedProvider, model, organisation, signedOut } from "./fixtures/models";
export { costLine, policy } from "./fixtures/money";
export { failing, loading } from "./fixtures/reads";
export * from "./fixtures/records";
export { type Fixtures, pending, refusal, unreachable } from "./fixtures/replies";
export { staff, typical } from "./fixtures/typical";
export { empty, type World } from "./fixtures/world";
