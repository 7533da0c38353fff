// Turns the schema's complaints into sentences that name the key and what was probably meant.
import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { configKeys } from './keys.ts';

type Issue = z.core.$ZodIssue;

export function describeMistakes(issues: readonly Issue[], parent: string[] = []): string[] {
  return issues.flatMap((issue) => {
    const path = [...parent, ...issue.path.map(String)];
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => unknownKey(path, key));
    }
    if (issue.code === 'invalid_key') return unknownKey(path.slice(0, -1), path.at(-1) ?? '');
    const where = path.length > 0 ? `"${path.join('.')}"` : 'The config';
    if (issue.code !== 'invalid_union') return `${where}: ${issue.message}`;
    // Of a union's choices, the one whose outer shape fitted has the useful complaint.
    const fitted = issue.errors.find((choice) => choice.every((inner) => !isWrongShape(inner)));
    if (fitted) return describeMistakes(fitted, path);
    return `${where}: expected ${issue.errors.flat().flatMap(expectedBy).join(' or ')}`;
  });
}

function isWrongShape({ code, path }: Issue): boolean {
  return path.length === 0 && (code === 'invalid_type' || code === 'invalid_value');
}

function expectedBy(issue: Issue): string[] {
  if (issue.code === 'invalid_value') return issue.values.map((value) => JSON.stringify(value));
  return issue.code === 'invalid_type' ? [issue.expected] : [];
}

function unknownKey(parent: string[], key: string): string {
  const meant = likelyKey(parent, key);
  return `Unknown key "${[...parent, key].join('.')}".${meant ? ` ${meant}` : ''}`;
}

const plain = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, '');

function likelyKey(parent: string[], key: string): string | null {
  const known = configKeys().flatMap(({ path, schema }) => {
    const names = typeof schema.propertyNames === 'object' ? schema.propertyNames.enum : [];
    return [path, ...(names ?? []).map((name) => [...path, String(name)])];
  });
  const isSibling = (path: string[]) =>
    path.length === parent.length + 1 &&
    parent.every((name, depth) => path[depth] === name || path[depth] === '*');
  const typed = plain(key);
  const costOf = (path: string[]) => {
    const name = plain(path.at(-1) ?? '');
    // "readyTimeout" lacks only its unit; "buildCommand" and "build.command" are a path run together.
    const isCutShort = typed.length > 3 && name.startsWith(typed) && name !== typed;
    const edits = Math.min(distance(typed, name), distance(typed, plain(path.join(''))));
    return Math.min(edits, isCutShort ? 1 : Infinity) + (isSibling(path) ? 0 : 0.5);
  };
  const best = Math.min(...known.map(costOf));
  if (best > Math.max(2, typed.length / 3) + 0.5 || best >= typed.length) return null;
  const matches = known.filter((path) => costOf(path) === best);
  const sibling = matches.find(isSibling);
  if (sibling) return `Did you mean "${sibling.at(-1)}"?`;
  return `It belongs at ${matches.map((path) => `"${path.join('.')}"`).join(' or ')}.`;
}
