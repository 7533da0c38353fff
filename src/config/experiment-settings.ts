// The part of the config for experiments.
export const experimentSettings = {};
