import { expect, test } from "vitest";
import { hasSettings, shapeOf } from "./shape";
import { fits, pointerOf, setAt, Typed, toConfig, withDefaults } from "./values";

const SECRET = { type: "string", format: "secret-ref" };
const object = (properties: object, more: object = {}) => ({ type: "object", properties, ...more });

test.each([
  [{ type: ["string", "null"] }, "text"],
  [{ type: "integer" }, "number"],
  [{ format: "secret-ref" }, "secret"],
  [{ enum: [1, 2] }, "choice"],
  [{ oneOf: [{ const: "a", title: "A" }] }, "choice"],
  [{ type: "array", items: { enum: ["a"] } }, "choices"],
  [{ type: "array", items: object({ a: SECRET }) }, "list"],
  [{ type: "array" }, "json"],
  [{ type: ["string", "number"] }, "json"],
  [{ anyOf: [SECRET, { type: "number" }] }, "json"],
  [{ type: "object", additionalProperties: SECRET }, "json"],
  [{ $ref: "#/definitions/on", definitions: { on: { type: "boolean" } } }, "boolean"],
  [{ $ref: "#/definitions/loop", definitions: { loop: { $ref: "#/definitions/loop" } } }, "json"],
])("%j gets the control %s", (schema, kind) => {
  expect(shapeOf(schema).kind).toBe(kind);
});

test("a schema that describes no member has no settings", () => {
  expect([null, { type: "object" }, object({}, { additionalProperties: false })].some(hasSettings)).toBe(false);
  expect(hasSettings(object({ a: SECRET }))).toBe(true);
});

test("defaults fill what is absent, but begin no optional group that would then lack a member", () => {
  const shape = shapeOf(
    object(
      {
        kept: { type: "number", default: 5 },
        filled: { type: "string", default: "x" },
        on: { type: "boolean" },
        token: { ...SECRET, default: "changeme" },
        digest: object({ hour: { type: "integer", default: 17 } }),
        proxy: object({ host: { type: "string" }, port: { type: "integer", default: 80 } }, { required: ["host"] }),
      },
      { required: ["on"] },
    ),
  );
  expect(withDefaults(shape, { kept: 0 })).toEqual({ kept: 0, filled: "x", on: false, digest: { hour: 17 } });
});

test("members that the form does not know are kept, and what is emptied is left out", () => {
  const shape = shapeOf(
    object({ group: object({ a: { type: "string" } }), other: object({ constructor: { type: "string" } }) }),
  );
  let form: unknown = withDefaults(shape, {
    legacy: [{}],
    group: { a: "1", extra: null },
    other: { constructor: "c" },
  });
  form = setAt(form, ["group", "a"], undefined);
  form = setAt(form, ["other", "constructor"], undefined);
  expect(toConfig(shape, form)).toStrictEqual({ config: { legacy: [{}], group: { extra: null } }, problems: [] });
});

test("a pasted secret is sent but never drafted, also within JSON, and a blank one changes nothing", () => {
  const shape = shapeOf(
    object({
      tokens: { type: "array", items: SECRET },
      map: { type: "object", additionalProperties: SECRET },
      plain: {},
    }),
  );
  const [, map, plain] = shape.kind === "group" ? shape.members.map((member) => member.shape.confidential) : [];
  const form = {
    tokens: [
      new Typed("secret", " hunter22 ", new Typed("secret", "hunter2", "id-1")),
      new Typed("secret", " ", "id-2"),
    ],
    map: new Typed("json", '{"a": "hunter3"}', undefined, map),
    plain: new Typed("json", "[1]", undefined, plain),
  };
  expect(toConfig(shape, form).config).toEqual({ tokens: ["hunter22", "id-2"], map: { a: "hunter3" }, plain: [1] });
  expect(JSON.parse(JSON.stringify(form))).toEqual({ tokens: ["id-1", "id-2"], plain: [1] });
});

test("JSON that cannot be read is reported at its field", () => {
  const { problems } = toConfig(shapeOf(object({ "a/b": {} })), { "a/b": new Typed("json", "{", undefined) });
  expect(problems).toEqual([{ field: "/a~1b", message: "is not valid JSON" }]);
  expect(pointerOf(["a~", 0])).toBe("/a~0/0");
  expect(toConfig(shapeOf({}), new Typed("json", "[]", undefined)).problems).toHaveLength(1);
});

test("a value that its control cannot show is left to JSON", () => {
  expect(fits(shapeOf({ enum: ["a"] }), "b")).toBe(false);
  expect(fits(shapeOf({ type: "string" }), 4)).toBe(false);
  expect(fits(shapeOf({ type: "array", items: { enum: ["a"] } }), ["a"])).toBe(true);
});
