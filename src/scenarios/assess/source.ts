// A scenario file as a syntax tree, and the code that running one of its functions reaches.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parse } from '@babel/parser';
import * as t from '@babel/types';
import { messageOf, usageError } from '../../system/errors.ts';

const MAX_BYTES = 2 * 2 ** 20;
const ENDINGS = ['', '.ts', '.js', '.mts', '.mjs', '.cts', '.cjs', '/index.ts', '/index.js'];

export interface Source {
  path: string;
  text: string;
  tree: t.File;
  /** What each top-level name stands for. */
  definitions: Map<string, t.Node>;
  imports: Map<string, { from: string; name: string }>;
}

/** A node, with all that leads to it, nearest first: through the calls of helpers too. */
export interface Place {
  node: t.Node;
  source: Source;
  parent?: Place;
}

export type Sources = (path: string) => Source;

/** Parses each file once. */
export function sourceReader(): Sources {
  const known = new Map<string, Source>();
  return (path) => {
    const source = known.get(path) ?? readSource(path);
    known.set(path, source);
    return source;
  };
}

function readSource(path: string): Source {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error('It is larger than 2 MB.');
    const text = new TextDecoder().decode(readFileSync(path));
    const tree = parse(text, { sourceType: 'unambiguous', plugins: ['typescript'] });
    return { path, text, tree, ...namesIn(tree.program) };
  } catch (error) {
    throw usageError(
      'BAD_SCENARIO',
      `${path} cannot be read: ${messageOf(error)}`,
      'Fix the file.',
    );
  }
}

function namesIn({ body }: t.Program): Pick<Source, 'definitions' | 'imports'> {
  const definitions: Source['definitions'] = new Map();
  const imports: Source['imports'] = new Map();
  for (const statement of body) {
    if (t.isExportDefaultDeclaration(statement)) definitions.set('default', statement.declaration);
    const node = 'declaration' in statement ? statement.declaration : statement;
    if ((t.isFunctionDeclaration(node) || t.isClassDeclaration(node)) && node.id) {
      definitions.set(node.id.name, node);
    } else if (t.isVariableDeclaration(node)) {
      for (const { id, init } of node.declarations) {
        if (t.isIdentifier(id) && init) definitions.set(id.name, init);
      }
    } else if (t.isImportDeclaration(node)) {
      for (const each of node.specifiers) {
        const name = t.isImportSpecifier(each) ? textOf(each.imported) : 'default';
        imports.set(each.local.name, { from: node.source.value, name });
      }
    }
  }
  return { definitions, imports };
}

/** A name, or a string that is written out. Otherwise empty. */
export function textOf(node: t.Node | null | undefined): string {
  return t.isIdentifier(node) ? node.name : (stringOf(node) ?? '');
}

export function stringOf(node: t.Node | null | undefined): string | undefined {
  if (t.isStringLiteral(node)) return node.value;
  if (t.isTemplateLiteral(node) && node.expressions.length === 0) return node.quasis[0]?.value.raw;
}

/** What a name stands for, in its own file or in one that is imported by a relative path. */
export function definitionOf(place: Place, sources: Sources): Place | undefined {
  const { node, source, parent } = place;
  if (!t.isIdentifier(node) || (parent && !t.isReferenced(node, parent.node))) return;
  const own = source.definitions.get(node.name);
  if (own) return { node: own, source, parent: place };
  const imported = source.imports.get(node.name);
  if (!imported?.from.startsWith('.')) return;
  const base = resolve(dirname(source.path), imported.from);
  const path = [base, base.replace(/js$/, 'ts')]
    .flatMap((each) => ENDINGS.map((ending) => each + ending))
    .find((each) => /\.[cm]?[jt]s$/.test(each) && existsSync(each));
  const other = path ? sources(path) : undefined;
  const theirs = other?.definitions.get(imported.name);
  return other && theirs && { node: theirs, source: other, parent: place };
}

/** Every node from `start` down, in order. With `sources`, also each helper that it uses, once. */
export function placesIn(start: Place, sources?: Sources): Place[] {
  const places: Place[] = [];
  const entered = new Set<t.Node>();
  const stack = [start];
  for (let place = stack.pop(); place; place = stack.pop()) {
    places.push(place);
    const definition = sources && definitionOf(place, sources);
    if (definition && !entered.has(definition.node)) {
      entered.add(definition.node);
      stack.push(definition);
    }
    const { node, source } = place;
    const children = (t.VISITOR_KEYS[node.type] ?? []).flatMap((key) => Reflect.get(node, key));
    for (const child of children.reverse()) {
      if (child) stack.push({ node: child, source, parent: place });
    }
  }
  return places;
}

/** `click` for `page.locator('a').click()`, `sleep` for `sleep(1)`; empty for what is no call. */
export function calledName(node: t.Node | null | undefined): string {
  if (!t.isCallExpression(node) && !t.isOptionalCallExpression(node)) return '';
  return textOf('property' in node.callee ? node.callee.property : node.callee);
}

export function propertyOf(object: t.Node | undefined, name: string): t.Node | undefined {
  const properties = t.isObjectExpression(object) ? object.properties : [];
  return properties
    .filter((each) => t.isObjectProperty(each))
    .find(({ key }) => textOf(key) === name)?.value;
}
