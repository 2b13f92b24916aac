// Preloaded into a process, and so into those that it starts: appends each attempt to reach another to a file.
import dns from "node:dns";
import { appendFileSync } from "node:fs";
import { Socket } from "node:net";

for (const [holder, name] of [
  [Socket.prototype, "connect"],
  [dns, "lookup"],
  [globalThis, "fetch"],
]) {
  const original = holder[name];
  holder[name] = function (...args) {
    appendFileSync(process.env.CONNECTIONS_LOG, `${name}\n`);
    return original.apply(this, args);
  };
}
