export function violation(rule, traits = {}, more = {}) {
  return {
    rule,
    impact: 'serious',
    help: 'Mend it',
    helpUrl: 'https://example.test/rule',
    detail: 'It is wrong',
    element: 'main > input',
    html: '<input>',
    box: null,
    traits: {
      kind: 'input',
      anchor: '',
      content: '',
      near: '',
      classes: '',
      place: '/1',
      ...traits,
    },
    ...more,
  };
}

export function shot(more = {}) {
  const size = { width: 100, height: 100 };
  return {
    selector: 'document',
    changedShare: 0,
    maskedShare: 0,
    size: { baseline: size, candidate: size },
    images: { baseline: 'a.png', candidate: 'b.png', difference: 'd.png' },
    regions: [],
    regionCount: 0,
    masked: [],
    variesOnCandidate: false,
    isCutOff: false,
    ...more,
  };
}

export function record({
  shots = [shot()],
  baseline = [],
  candidate = [],
  visreg = {},
  accessibility = {},
  ...more
} = {}) {
  return {
    version: 1,
    acceptances: [],
    isBaselineKnown: false,
    logs: [],
    visreg: { shots, tolerance: 0, newSelectors: [], ...visreg },
    accessibility: {
      scans: { baseline: [baseline], candidate: [candidate] },
      screenshots: {},
      failOnViolation: true,
      ...accessibility,
    },
    ...more,
  };
}
