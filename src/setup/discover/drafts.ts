// The text of the scenarios that a template might get, best first.
import { soundsLikeAction } from './links.ts';
import type { Control } from './survey.ts';

const MAX_LABEL = 60;
const MAX_INTERACTIONS = 3;

export interface Draft {
  steps: { annotation: string; lines: string[] }[];
}

/** A string literal. What a page says must stay text in the code that we write. */
function quoted(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

function stepsFor({ kind, label, href = '' }: Control): Draft['steps'] {
  const byRole = (role: string, state = '') =>
    `page.getByRole('${role}', { name: ${quoted(label)}, exact: true${state} }).first()`;
  const step = (annotation: string, ...lines: string[]) => ({ annotation, lines });
  const summary = (selector: string) =>
    `page.locator('${selector}', { hasText: ${quoted(label)} }).first()`;
  switch (kind) {
    case 'tab':
      return [
        step(
          `open the "${label}" tab`,
          `${byRole('tab')}.click()`,
          `${byRole('tab', ', selected: true')}.waitFor()`,
        ),
      ];
    case 'expander':
      return [
        step(
          `expand "${label}"`,
          `${byRole('button', ', expanded: false')}.click()`,
          `${byRole('button', ', expanded: true')}.waitFor()`,
        ),
      ];
    case 'details':
      return [
        step(
          `expand "${label}"`,
          `${summary('summary')}.click()`,
          `${summary('details[open] > summary')}.waitFor()`,
        ),
      ];
    case 'search': {
      const box = "page.locator('input[type=search]:visible').first()";
      return [
        step(
          'type in the search box',
          `${box}.click()`,
          `${box}.pressSequentially(${quoted(label)})`,
        ),
      ];
    }
    case 'link': {
      const { pathname, hash } = new URL(href);
      const isThere = `(url.pathname + url.hash).endsWith(${quoted(hash || pathname)})`;
      // Screenshots and scans follow the last step, and are meant for this template.
      return [
        step(
          `follow "${label}"`,
          `${byRole('link')}.click()`,
          `page.waitForURL((url) => ${isThere})`,
        ),
        step('go back', 'page.goBack()', `${byRole('link')}.waitFor()`),
      ];
    }
  }
}

/** One for each kind of harmless control that the page has, and last the page with no steps. */
export function draftsFor(controls: readonly Control[]): Draft[] {
  const usable = controls.filter(
    ({ label }) => label && label.length <= MAX_LABEL && !soundsLikeAction(label),
  );
  const oneOfEach = usable.filter((each) => usable.find(({ kind }) => kind === each.kind) === each);
  const drafts = oneOfEach
    .slice(0, MAX_INTERACTIONS)
    .map((control) => ({ steps: stepsFor(control) }));
  return [...drafts, { steps: [] }];
}

export function declarationOf(name: string, path: string, { steps }: Draft): string {
  const start = `abTest(${quoted(name)}, { startingPath: ${quoted(path)} }`;
  if (steps.length === 0) return `${start});\n`;
  const body = steps.map(({ annotation, lines }) =>
    [`annotate(${quoted(annotation)})`, ...lines.map((line) => `await ${line}`)]
      .map((line) => `  ${line};\n`)
      .join(''),
  );
  return `${start}, async ({ page, annotate }) => {\n${body.join('\n')}});\n`;
}

export function fileWith(...parts: string[]): string {
  return `import { abTest } from 'cwv-harness';\n\n${parts.join('\n')}`;
}
