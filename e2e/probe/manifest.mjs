// The tests write this sibling from paperclip-plugin.json, so that both workers declare the same.
import declared from "./declared.mjs";

console.log("A manifest may print while it loads.");

export default { ...declared, entrypoints: { worker: "./worker.mjs" } };
