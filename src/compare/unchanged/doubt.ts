/** Why a test cannot be taken as unchanged, as a clause. It is then sampled as usual. */
export class Doubt extends Error {}

/** The servers sent the same bytes, but not always equally soon. */
export class TimeDoubt extends Doubt {}

export const doubtAbout = ({ url }: { url: string }, what: string) =>
  new Doubt(`${new URL(url).pathname} ${what}`);
