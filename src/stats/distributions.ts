import jStat from 'jstat';

export const normalCdf = (z: number): number => jStat.normal.cdf(z, 0, 1);

export const normalQuantile = (p: number): number => jStat.normal.inv(p, 0, 1);

export const betaQuantile = (p: number, a: number, b: number): number => jStat.beta.inv(p, a, b);

/** Student's t that is passed, either way, with a chance of `alpha`. */
export function criticalT(alpha: number, degrees: number): number {
  const share = betaQuantile(alpha, degrees / 2, 0.5);
  return Math.sqrt((degrees * (1 - share)) / share);
}
