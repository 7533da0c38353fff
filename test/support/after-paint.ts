/** Runs `script` this long after the first paint, however late a busy machine makes that. */
export const afterPaint = (script, ms) =>
  `new PerformanceObserver((_, own) => { own.disconnect(); setTimeout(() => { ${script} }, ${ms}) }).observe({ type: 'paint', buffered: true });`;
