// Loaded into a process that has --expose-gc. It answers each message with the size of its heap after a collection.
process.on("message", () => {
  globalThis.gc();
  process.send(process.memoryUsage().heapUsed);
});
process.channel.unref();
