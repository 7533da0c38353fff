import type { ChipTag } from '../chips.ts';
import { brokenStage } from '../outcome.ts';
import { type Acceptance, type Claims, ofCategory } from './acceptance.ts';
import type { Shot } from './fields.ts';
import type { StoredShot, VisualRecord } from './record.ts';
import type { CheckStage } from './stage.ts';

/** With this much masked as noise, "no difference" would claim too much. */
const UNSTABLE_SHARE = 0.2;

export function judgeVisual(record: VisualRecord, acceptances: Acceptance[]): CheckStage {
  const claims: Claims = [];
  const shots = record.shots.map((stored): Shot => {
    const { fingerprint = '', pixels, ...shot } = stored;
    if (shot.changedShare <= record.tolerance) return { status: 'same', ...shot };
    const coveredBy = coverOf(stored, acceptances);
    const { selector, regions } = shot;
    const what = [...new Set(regions.map(({ element }) => element || selector))]
      .slice(0, 3)
      .join(', ');
    claims.push({
      difference: { category: 'visreg', what, selector, fingerprint, pixels },
      coveredBy,
    });
    return {
      status: coveredBy ? 'accepted' : 'changed',
      ...shot,
      acceptedBecause: coveredBy?.reason,
    };
  });
  const fields = shots.length > 0 ? { visreg: { shots } } : {};
  const chips: ChipTag[] = [];
  if (shots.some(({ status }) => status === 'changed')) chips.push('visual change');
  if (shots.some(({ status }) => status === 'accepted')) chips.push('accepted');
  if (shots.some(({ maskedShare }) => maskedShare >= UNSTABLE_SHARE)) chips.push('visreg unstable');
  if (shots.some(({ isCutOff }) => isCutOff)) chips.push('inconclusive');
  if (record.newSelectors.length > 0) chips.push('new');

  if (record.breakdown) {
    const broken = brokenStage('visreg', record.breakdown);
    // The page itself loaded on both sides, so this is a verdict and no failure to measure.
    return { ...broken, chips: [...broken.chips, ...chips], isCompared: true, fields, claims };
  }
  if (shots.length === 0) {
    const reason = `Only the candidate has ${record.newSelectors.join(', ')}.`;
    return {
      outcome: { stage: 'visreg', kind: 'skipped', summary: { reason } },
      chips,
      isCompared: false,
    };
  }
  const summary = { changedShare: Math.max(...shots.map(({ changedShare }) => changedShare)) };
  return {
    outcome: { stage: 'visreg', kind: 'ok', summary },
    chips: chips.length > 0 ? chips : ['no difference'],
    isCompared: true,
    fields,
    claims,
  };
}

/** A baseline that is drawn just as it was then means the same renderer, whose pixels count too. */
function coverOf({ selector, fingerprint, pixels }: StoredShot, acceptances: Acceptance[]) {
  return ofCategory(acceptances, 'visreg').find((accepted) => {
    if (accepted.selector !== selector) return false;
    const isSameChange = fingerprint === accepted.fingerprint;
    if (!pixels || pixels.baseline !== accepted.pixels?.baseline) return isSameChange;
    // The regions leave out the faint specks by which two drawings of one page can differ.
    const { candidate, regions } = accepted.pixels;
    return pixels.candidate === candidate || (isSameChange && pixels.regions === regions);
  });
}
