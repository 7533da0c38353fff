// Puts the same questions to the servers of both sides, and compares what they answer and how soon.
import { type BySide, bySide, SIDES, type SideName } from '../../config/sides.ts';
import { orderOfRound } from '../../sampling/order.ts';
import { type Answer, type Question, replay } from '../../sites/hosting/replay.ts';
import { fingerprint, type Site } from '../../sites/site.ts';
import { median, sum } from '../../stats/summary.ts';
import { differencesOf } from '../../verdict/metric.ts';
import { isSameTime, SERVER_ROUNDS } from '../../verdict/server-times.ts';
import { doubtAbout, TimeDoubt } from './doubt.ts';
import { Anonymiser, differenceBetween } from './likeness.ts';

/** Requests that take this long could hold each other up, so they are also timed all at once. */
const SLOW_MS = 20;

/** One request, as each side's page made it. `status` is what that page was answered. */
export interface TwinRequest extends BySide<Question & { status?: number }> {
  /** Equal for requests that may be taken for one another, on any page. */
  key: string;
}

/** The time to the last byte, round by round. */
type Times = BySide<number>[];

/** Each method throws a `Doubt` unless it shows the sides to be alike. */
export class TwinServers {
  readonly anonymisers: BySide<Anonymiser>;
  /** Pages share most of their requests, and each is compared once. */
  private readonly compared = new Map<string, Promise<Times>>();

  constructor(
    private readonly sites: BySide<Pick<Site, 'url' | 'directUrl'>>,
    private readonly marginMs: number,
    private readonly signal: AbortSignal,
  ) {
    this.anonymisers = bySide((side) => {
      const { url, directUrl = url } = sites[side];
      return new Anonymiser([url, directUrl].map((each) => new URL(each).host));
    });
  }

  /** One look at a page's HTML, which also tells each side's build id. */
  async comparePage(page: BySide<Question>): Promise<void> {
    const answers = await this.ask(page);
    for (const side of SIDES) this.anonymisers[side].learnFrom(answers[side]);
    this.compareAnswers(page, answers);
  }

  /** Each request must get the same answer in the same time, and so must a chain of them all. */
  async compareRequests(requests: TwinRequest[]): Promise<void> {
    const slow: TwinRequest[] = [];
    const gaps: number[] = [];
    for (const request of requests) {
      const times = await this.timeOnce([request]);
      gaps.push(median(differencesOf(times)));
      if (median(times.map(({ baseline }) => baseline)) >= SLOW_MS) slow.push(request);
    }
    if (Math.abs(sum(gaps)) > this.marginMs) throw new TimeDoubt('small delays of a server add up');
    if (slow.length > 1) await this.timeOnce(slow);
  }

  private timeOnce(together: TwinRequest[]): Promise<Times> {
    const key = fingerprint(together.map((request) => request.key));
    const timing = this.compared.get(key) ?? this.time(together);
    this.compared.set(key, timing);
    return timing;
  }

  private async time(together: TwinRequest[]): Promise<Times> {
    const rounds: BySide<Answer['timesMs']>[][] = [];
    for (let round = 1; round <= SERVER_ROUNDS; round++) {
      rounds.push(await Promise.all(together.map((request) => this.repeat(request, round))));
    }
    const timesTo = (point: 0 | 1 | 2) =>
      rounds.map((round) => bySide((side) => Math.max(...round.map((each) => each[side][point]))));
    const last = timesTo(2);
    if ([timesTo(0), timesTo(1), last].every((times) => isSameTime(times, this.marginMs)))
      return last;
    const paths = together.map(({ candidate }) => new URL(candidate.url).pathname);
    throw new TimeDoubt(`the servers may differ in the time they take for ${paths.join(', ')}`);
  }

  private async repeat(request: TwinRequest, round: number): Promise<BySide<Answer['timesMs']>> {
    const answers = await this.ask(request, round);
    // A request that is refused the second time, as with a one-time token, shows nothing of the page.
    const isAsSeen = (side: SideName) =>
      request[side].status
        ? answers[side].status === request[side].status
        : answers[side].status < 300;
    if (!SIDES.every(isAsSeen)) throw doubtAbout(request.candidate, 'cannot be asked for again');
    this.compareAnswers(request, answers);
    return bySide((side) => answers[side].timesMs);
  }

  private async ask(questions: BySide<Question>, round = 1): Promise<BySide<Answer>> {
    const asking = orderOfRound(SIDES, round).map(async (side) => [
      side,
      await replay(this.sites[side], questions[side], this.signal).catch(() => {
        throw doubtAbout(questions[side], 'is too slow or too large to ask for again');
      }),
    ]);
    return Object.fromEntries(await Promise.all(asking));
  }

  private compareAnswers({ candidate }: BySide<Question>, answers: BySide<Answer>): void {
    const seen = bySide((side) => ({ answer: answers[side], anonymiser: this.anonymisers[side] }));
    const part = differenceBetween(seen.baseline, seen.candidate);
    if (part) throw doubtAbout(candidate, `differs in its ${part}`);
  }
}
