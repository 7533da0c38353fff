// Runs in a page that has settled, and changes nothing in it.
import type { Control, Survey } from './survey.ts';

const MAX_LINKS = 5000;
const MAX_ELEMENTS = 20_000;
const MAX_CONTROLS = 40;
const FRAME =
  'nav,[role=navigation],[role=banner],[role=contentinfo],:is(header,footer):not(main *,article *)';
/** Running text differs from page to page of one template. */
const PROSE =
  'p,h2,h3,h4,h5,h6,pre,blockquote,hr,br,svg,script,style,noscript,template,link,[hidden]';
/** So do the lists, pictures and markup that stand in it. */
const IN_PROSE =
  ':is(p~:is(ul,ol,dl,table,figure,img),code,em,strong,b,i,span,sup,sub,kbd):not([class])';
/** Rails, Turbo and htmx mark the links that act. */
const ACTING =
  '[data-method],[data-turbo-method],[data-confirm],[data-turbo-confirm],[hx-post],[hx-put],[hx-patch],[hx-delete],[onclick*=confirm]';

function all(selector: string, root: ParentNode = document): HTMLElement[] {
  const inShadows = [...root.querySelectorAll('*')].flatMap(({ shadowRoot }) =>
    shadowRoot ? all(selector, shadowRoot) : [],
  );
  return [...root.querySelectorAll<HTMLElement>(selector), ...inShadows];
}

function labelOf(element: Element): string {
  const text =
    element.getAttribute('aria-label') ||
    element.textContent?.trim() ||
    element.querySelector('img')?.alt ||
    element.getAttribute('title');
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

function structureOf(content: Element): string[] {
  const nameOf = (element: Element) =>
    [
      element.localName,
      element.getAttribute('role') ?? element.getAttribute('type'),
      element.classList[0]?.replace(/\d+/g, ''),
    ].join('.');
  const pairs = new Set<string>();
  const queue = [content];
  for (const parent of queue) {
    for (const child of [...parent.children, ...(parent.shadowRoot?.children ?? [])]) {
      if (child.matches(`${FRAME},${PROSE},${IN_PROSE}`) || queue.length >= MAX_ELEMENTS) continue;
      pairs.add(`${nameOf(parent)}>${nameOf(child)}`);
      queue.push(child);
    }
  }
  return [...pairs];
}

function controlsOf(content: Element): Control[] {
  const word = /\p{L}{3,12}/u.exec(labelOf(content.querySelector('a,h1') ?? content))?.[0] ?? '';
  const kinds: [Control['kind'], string][] = [
    ['tab', '[role=tab]:not([aria-selected=true],a[href]:not([href^="#"]))'],
    ['expander', ':is(button,[role=button])[aria-expanded=false]'],
    ['details', 'details:not([open])>summary'],
    ['search', 'input[type=search]'],
    ['link', 'a[href]:not([target],[download],[href^="#"]:not([href^="#/"]))'],
  ];
  const found = kinds.flatMap(([kind, selector]) =>
    all(selector)
      .filter((element) => {
        const submits =
          element instanceof HTMLButtonElement && element.form && element.type !== 'button';
        return !submits && !element.matches(`${ACTING},:disabled`) && element.checkVisibility();
      })
      .slice(0, MAX_CONTROLS)
      .map((element) => ({
        kind,
        label: kind === 'search' ? word : labelOf(element),
        href: kind === 'link' ? (element as HTMLAnchorElement).href : undefined,
        isOwn: content.contains(element) && !element.closest(FRAME),
      })),
  );
  return found.sort((one, other) => Number(other.isOwn) - Number(one.isOwn));
}

function survey(): Survey {
  const content = document.querySelector('main,[role=main]') ?? document.body;
  const links = all('a[href]:not([download])')
    .slice(0, MAX_LINKS)
    .filter((link) => link instanceof HTMLAnchorElement)
    .map((link) => ({
      href: link.href,
      label: labelOf(link),
      isInMenu: Boolean(link.closest('nav,header,[role=navigation]')),
      acts: link.matches(ACTING),
    }));
  return {
    url: location.href,
    isHtml: document.contentType.includes('html'),
    links,
    structure: structureOf(content),
    controls: controlsOf(content),
  };
}

Object.assign(globalThis, { cwvSurvey: survey });
