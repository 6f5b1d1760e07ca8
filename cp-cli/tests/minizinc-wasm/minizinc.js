// Runs MiniZinc's WebAssembly build under Node, once for each line of standard input.
//
// A line is JSON: `args` for MiniZinc, the `files` that it may read, and the `outputFiles` to bring
// back. The reply is a line with `code`, `stdout`, `stderr` and `outputFiles`. Under Node the
// package's own interface wants a native MiniZinc, so this stands in for a browser's worker.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { compileFunction } from "node:vm";

const require = createRequire(import.meta.url);

let receive, reply;
globalThis.addEventListener = (_, listener) => (receive = listener);
globalThis.postMessage = (message) => reply(message);
// The worker is a CommonJS script in a package of modules, which Node would not load as one.
const worker = readFileSync(require.resolve("minizinc/minizinc-worker.js"), "utf8");
compileFunction(worker, ["require", "__dirname"])(require, ".");

function ask(data) {
  return new Promise((resolve) => {
    reply = resolve;
    receive({ data });
  });
}

await ask({
  wasmURL: require.resolve("minizinc/minizinc.wasm"),
  dataURL: require.resolve("minizinc/minizinc.data"),
});
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await ask(JSON.parse(line))));
}
process.exit(0);
