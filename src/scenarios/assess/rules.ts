// The ways in which a scenario's code can pass without having done the same on both sides.
import * as t from '@babel/types';
import type { Rule } from './findings.ts';
import { calledName, type Place, placesIn, stringOf, textOf } from './source.ts';

const ACTIONS = new Set(
  `click dblclick tap fill type press pressSequentially check uncheck setChecked selectOption
   setInputFiles hover dragTo dragAndDrop wheel insertText goto goBack goForward reload`.split(
    /\s+/,
  ),
);
const WAIT = /^waitFor(?!Timeout)/;
const RANDOM_CALL = /^(random(UUID|Bytes|Int)?|getRandomValues|uuid(v\d)?|nanoid)$/;
const CLOCK_CALL =
  /^((Date|performance)\.now|process\.hrtime.*|Temporal\.Now\..*|Date|dayjs|moment)$/;
/** Playwright runs the functions that are given to these inside the page. */
const IN_PAGE = /^(evaluate(All|Handle)?|\$\$?eval|waitForFunction|addInitScript)$/;

/** Gives the rule that a place breaks, if any. */
type Check = (place: Place, pageState: ReadonlySet<string>) => Rule | false | undefined;

const has = (place: Place, node: t.Node | null | undefined, test: (place: Place) => boolean) =>
  Boolean(node && placesIn({ node, source: place.source, parent: place }).some(test));

function isUnder({ parent }: Place, test: (node: t.Node) => boolean): boolean {
  for (let place = parent; place; place = place.parent) if (test(place.node)) return true;
  return false;
}

/** Whether the place is code that runs in the page, and so is no use of Playwright. */
function isInPage(place: Place): boolean {
  for (let at: Place | undefined = place; at?.parent; at = at.parent) {
    if (
      IN_PAGE.test(calledName(at.parent.node)) &&
      Reflect.get(at.parent.node, 'callee') !== at.node
    ) {
      return true;
    }
  }
  return false;
}

function calleeText({ node, source }: Place): string {
  if (!t.isCallExpression(node) && !t.isNewExpression(node)) return '';
  return source.text.slice(node.callee.start ?? 0, node.callee.end ?? 0);
}

function isAction(place: Place): boolean {
  const isMethod = calleeText(place).includes('.') && !/^(new )?Array\(/.test(calleeText(place));
  return ACTIONS.has(calledName(place.node)) && isMethod && !isInPage(place);
}

const usesPage = (place: Place) => t.isAwaitExpression(place.node) || isAction(place);

/** Whether a block or function ends by throwing, whatever happens in it. */
function rethrows(node: t.Node | null | undefined): boolean {
  if (t.isFunction(node) || t.isCatchClause(node)) return rethrows(node.body);
  if (t.isBlockStatement(node)) return rethrows(node.body.at(-1));
  if (t.isReturnStatement(node)) return rethrows(node.argument);
  return t.isThrowStatement(node) || calledName(node) === 'reject';
}

const swallowedError: Check = (place) => {
  const { node } = place;
  const name = calledName(node);
  const given = t.isCallExpression(node) ? node.arguments : [];
  const handler = name === 'catch' ? given[0] : name === 'then' && given[1];
  const swallows =
    (t.isCatchClause(node) && !rethrows(node)) ||
    (handler && !rethrows(handler)) ||
    calleeText(place) === 'Promise.allSettled';
  return swallows && !isInPage(place) && 'swallowed-error';
};

const loop: Check = (place) => {
  const { node } = place;
  const iterates = t.isLoop(node) || /^(forEach|map|flatMap)$/.test(calledName(node));
  const repeated = t.isCallExpression(node) ? node.arguments[0] : node;
  return iterates && !isInPage(place) && has(place, repeated, usesPage) && 'loop';
};

const readsPage = (pageState: ReadonlySet<string>) => (place: Place) =>
  t.isAwaitExpression(place.node) ||
  calledName(place.node) === 'url' ||
  (t.isIdentifier(place.node) && pageState.has(place.node.name));

const branch: Check = (place, pageState) => {
  const { node } = place;
  if (/^Promise\.(race|any)$/.test(calleeText(place))) return 'branch';
  // A branch that can only fail the scenario is an assertion.
  if (t.isIfStatement(node) && !node.alternate && rethrows(node.consequent)) return;
  const test =
    (t.isConditional(node) && node.test) ||
    (t.isSwitchStatement(node) && node.discriminant) ||
    (t.isLogicalExpression(node) && has(place, node.right, isAction) && node.left);
  if (!test || isInPage(place) || isUnder(place, t.isThrowStatement)) return;
  return has(place, test, readsPage(pageState)) && 'branch';
};

const fixedSleep: Check = (place) => {
  const name = calledName(place.node);
  const imported = place.source.imports.get(name);
  // The project's own `sleep` is followed, and found by the timer in it.
  const isLibrary = imported && !imported.from.startsWith('.');
  const isTimer = /^(waitForTimeout|setTimeout)$/.test(imported?.name ?? name);
  return (isTimer || (isLibrary && /^(sleep|delay)$/.test(name))) && 'fixed-sleep';
};

const unstableInput: Check = (place) => {
  const callee = calleeText(place);
  const takesNothing = Reflect.get(place.node, 'arguments')?.length === 0;
  const isRandom = RANDOM_CALL.test(calledName(place.node)) || /^faker\.\w+\./.test(callee);
  return (isRandom || (CLOCK_CALL.test(callee) && takesNothing)) && 'unstable-input';
};

const missingAwait: Check = (place) => {
  const isDropped = t.isExpressionStatement(place.parent?.node);
  const name = calledName(place.node);
  const isAsyncHelper = Reflect.get(place.source.definitions.get(name) ?? {}, 'async') === true;
  return isDropped && (isAction(place) || WAIT.test(name) || isAsyncHelper) && 'missing-await';
};

const CHECKS = [swallowedError, loop, branch, fixedSleep, unstableInput, missingAwait];

/** The names of variables whose value can differ between the sides, at first or second hand. */
function pageStateIn(places: Place[]): Set<string> {
  const names = new Set(['side', 'baseURL']);
  for (const place of places) {
    const { node } = place;
    const [target, value] = t.isVariableDeclarator(node)
      ? [node.id, node.init]
      : t.isAssignmentExpression(node)
        ? [node.left, node.right]
        : [];
    if (!target || !has(place, value, readsPage(names))) continue;
    for (const name of Object.keys(t.getBindingIdentifiers(target))) names.add(name);
  }
  return names;
}

/** `places` is all that a scenario's steps reach, in order. */
export function faultsInSteps(places: Place[]): { rule: Rule; place: Place }[] {
  const pageState = pageStateIn(places);
  const faults = places.flatMap((place) =>
    CHECKS.flatMap((check) => {
      const rule = check(place, pageState);
      return rule ? [{ rule, place }] : [];
    }),
  );
  const first = places.find((place) => isAction(place) || isAnnotation(place.node));
  if (first && isAction(first)) faults.push({ rule: 'unannotated-step', place: first });
  return faults;
}

function isAnnotation(node: t.Node): boolean {
  const [name] = t.isCallExpression(node) ? node.arguments : [];
  return calledName(node) === 'annotate' && name !== undefined && stringOf(name)?.trim() !== '';
}

/** The same for code that differs only in layout, comments, quotes and annotations. */
export function shapeOf(places: Place[]): string {
  const isLabel = (node: t.Node) =>
    calledName(t.isExpressionStatement(node) ? node.expression : node) === 'annotate';
  const isParameter = ({ node, parent }: Place): boolean =>
    parent !== undefined &&
    (t.isFunction(parent.node) ? parent.node.body !== node : isParameter(parent));
  return places
    .filter((place) => !isLabel(place.node) && !isUnder(place, isLabel) && !isParameter(place))
    .map(({ node }) => {
      const { value, pattern, operator } = node as {
        [key in 'value' | 'pattern' | 'operator']?: unknown;
      };
      const own = t.isTemplateElement(node) ? node.value.raw : t.isNode(value) ? '' : value;
      return [node.type, textOf(node) || own, pattern, operator].join(' ');
    })
    .join('\n');
}
