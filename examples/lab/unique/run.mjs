// Two ways to drop the duplicates from a list: node run.mjs index-of|set
const implementations = {
  'index-of': (items) => items.filter((item, index) => items.indexOf(item) === index),
  set: (items) => [...new Set(items)],
};

const items = Array.from({ length: 20_000 }, (_, index) => (index * 7919) % 15_000);
const startedAt = performance.now();
const unique = implementations[process.argv[2]](items);
const callMs = performance.now() - startedAt;

// A wrong answer fails the run, however quickly it came.
if (unique.length !== 15_000) throw new Error(`Expected 15000 items, got ${unique.length}.`);
console.log(JSON.stringify({ callMs }));
