// Runs in the page's own world, in warm-up loads only. A page that is waiting on a timer looks
// finished, and nothing outside can tell; so we note the timers that it has set.
const pending = new Map<unknown, [setAt: number, dueAt: number]>();
const now = Date.now;

globalThis.setTimeout = new Proxy(setTimeout, {
  apply(target, self, args) {
    const id = Reflect.apply(target, self, args);
    if (args[1] >= 1000) pending.set(id, [now(), now() + Number(args[1])]);
    return id;
  },
});
globalThis.clearTimeout = new Proxy(clearTimeout, {
  apply(target, self, args) {
    pending.delete(args[0]);
    return Reflect.apply(target, self, args);
  },
});
Object.defineProperty(globalThis, Symbol.for('timers'), { value: () => [...pending.values()] });
