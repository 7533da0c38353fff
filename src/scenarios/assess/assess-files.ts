// Reads scenario files, without running them, for the ways in which they can pass falsely.

import { resolve } from 'node:path';
import * as t from '@babel/types';
import { portablePath } from '../../system/folders.ts';
import { type Finding, finding, type Rule, type Whereabouts } from './findings.ts';
import { faultsInSteps, shapeOf } from './rules.ts';
import {
  calledName,
  definitionOf,
  type Place,
  placesIn,
  propertyOf,
  type Source,
  type Sources,
  sourceReader,
  stringOf,
} from './source.ts';

const NEVER_SHOWN = /^(head|title|meta|link|script|style|template|noscript|\[hidden\]|)$/i;
const WHOLE_PAGE = /^(\*|html|body|:root|body\s*>?\s*\*)$/i;
const IGNORE = /cwv-assess-ignore\s+([\w-]+):\s*\S/;

interface Fault {
  rule: Rule;
  place: Place;
  detail?: string;
}

export function assessFiles(
  root: string,
  files: readonly string[],
): { scenarios: Whereabouts[]; findings: Finding[] } {
  const sources = sourceReader();
  const scenarios: Whereabouts[] = [];
  const findings = new Map<string, Finding>();
  const firstWith = new Map<string, Whereabouts>();
  const whereIs = (scenario: string, place: Place): Whereabouts => ({
    scenario,
    filePath: portablePath(root, place.source.path),
    line: lineOf(place),
  });

  for (const call of files.flatMap((file) => declarationsIn(sources(resolve(root, file))))) {
    const [name, options, steps] = (call.node as t.CallExpression).arguments.map(
      (node): Place => ({ node, source: call.source }),
    );
    const reach = (place?: Place) => (place ? placesIn(place, sources) : []);
    const title = stringOf(name?.node);
    const where = whereIs(
      title ?? call.source.text.slice(name?.node.start ?? 0, name?.node.end ?? 0),
      call,
    );
    const [inOptions, inSteps] = [reach(options), reach(steps)];
    const faults: Fault[] = [
      ...faultsInSteps(inSteps),
      // Hooks may loop and branch as they like: they are there to bring a side to a known state.
      ...faultsInSteps(reach(pathIn(options))).filter(({ rule }) => rule === 'unstable-input'),
      ...inOptions.flatMap((place) => emptyCaptures(place, sources)),
    ];
    // One call in a loop declares many scenarios, whose values only a run can tell.
    const identities = title
      ? { name: title, 'page and steps': shapeOf([...inOptions, ...inSteps]) }
      : {};
    for (const [what, identity] of Object.entries(identities)) {
      const twin = firstWith.get(`${what} ${identity}`);
      const detail = `It has the ${what} of "${twin?.scenario}" (${twin?.filePath}:${twin?.line}).`;
      if (twin) faults.push({ rule: 'duplicate', place: call, detail });
      else firstWith.set(`${what} ${identity}`, where);
    }
    scenarios.push(where);
    for (const { rule, place, detail } of faults.filter((fault) => !isIgnored(fault))) {
      const found = finding(rule, whereIs(where.scenario, place), detail);
      // A helper that many scenarios share is reported once.
      const key = `${found.filePath}:${found.line} ${rule}`;
      if (!findings.has(key)) findings.set(key, found);
    }
  }
  return { scenarios, findings: [...findings.values()] };
}

/** For a chain of calls over several lines, the line of the last. */
function lineOf({ node }: Place): number {
  return (t.isCallExpression(node) ? node.callee.loc?.end : node.loc?.start)?.line ?? 1;
}

function declarationsIn(source: Source): Place[] {
  return placesIn({ node: source.tree.program, source }).filter(({ node }) => {
    const name = calledName(node);
    return (source.imports.get(name)?.name ?? name) === 'abTest';
  });
}

function pathIn(options?: Place): Place | undefined {
  const node = propertyOf(options?.node, 'startingPath');
  return options && node && { node, source: options.source };
}

function emptyCaptures(place: Place, sources: Sources): Fault[] {
  const resolved = (node?: t.Node | null) =>
    node ? (definitionOf({ node, source: place.source }, sources)?.node ?? node) : undefined;
  const visreg = resolved(propertyOf(place.node, 'visreg'));
  const listed = (name: string) => {
    const list = resolved(propertyOf(visreg, name));
    const items = t.isArrayExpression(list) ? list.elements : [list];
    return items.flatMap((item) => stringOf(resolved(item))?.trim() ?? []);
  };
  const [selectors, masks] = [listed('selectors'), listed('masks')];
  const hidden = selectors.find((each) => NEVER_SHOWN.test(each));
  const covering = masks.find((each) => WHOLE_PAGE.test(each) || selectors.includes(each));
  const detail =
    (hidden !== undefined && `"${hidden}" is never visible.`) ||
    (covering !== undefined && `The mask "${covering}" covers all of it.`);
  return detail ? [{ rule: 'empty-capture', place, detail }] : [];
}

/** By a comment on its line, or above its statement, that names the rule and gives a reason. */
function isIgnored({ rule, place }: Fault): boolean {
  let statement = place;
  while (!t.isStatement(statement.node) && statement.parent?.source === place.source) {
    statement = statement.parent;
  }
  const lines = [lineOf(place), lineOf(place) - 1, (statement.node.loc?.start.line ?? 0) - 1];
  return (place.source.tree.comments ?? []).some(
    ({ value, loc }) => lines.includes(loc?.end.line ?? 0) && IGNORE.exec(value)?.[1] === rule,
  );
}
