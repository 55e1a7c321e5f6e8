import { expect, test } from "vitest";
import { api, reply, setTransport } from "./client";

const load = () => reply(api.GET("/api/companies"));

test.each([
  ["a refusal", Response.json({ error: "That name is taken." }, { status: 422 }), "That name is taken."],
  [
    "a validation error",
    Response.json({ error: "Validation error", details: [{ path: ["name"], message: "too long" }] }, { status: 400 }),
    "That wasn’t accepted (name: too long).",
  ],
  ["a reply that is not ours", new Response("<h1>Bad gateway</h1>", { status: 502 }), "unexpected reply (HTTP 502)"],
])("%s is put into a sentence", async (_name, response, message) => {
  setTransport(async () => response);
  await expect(load()).rejects.toThrow(message);
});

test("no reply at all says that the app is not answering", async () => {
  setTransport(() => Promise.reject(new TypeError("Load failed")));
  await expect(load()).rejects.toThrow("isn’t answering");
});
