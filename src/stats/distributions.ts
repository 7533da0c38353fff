import jStat from 'jstat';

export const normalCdf = (z: number): number => jStat.normal.cdf(z, 0, 1);

export const normalQuantile = (p: number): number => jStat.normal.inv(p, 0, 1);

export const betaQuantile = (p: number, a: number, b: number): number => jStat.beta.inv(p, a, b);
