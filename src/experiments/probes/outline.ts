// HTML, less what differs from one answer to the next without meaning anything.
import { Parser } from 'htmlparser2';
import type { Outline } from '../../verdict/gates/cloaking.ts';

const VARYING_ATTRIBUTE =
  /^(id|for|nonce|data-(react)?id|data-page|props|aria-(labelledby|describedby|controls|owns))$/;
const TOKEN_NAME = /csrf|xsrf|nonce|token|trace|baggage/i;
const FRAMEWORK_STATE =
  /self\.__next_[fs]|__(NEXT_DATA|NUXT|APOLLO_STATE|INITIAL_STATE|PRELOADED_STATE)__|__(remix|reactRouter)Context|__sveltekit_/;

export function outlineOf(html: string, stripPatterns: readonly string[]): Outline {
  const outline: Outline = [];
  const open: Outline = [];
  const state = new Set<Outline[number]>();
  const parser = new Parser({
    onopentag(tag, attributes) {
      const isToken = TOKEN_NAME.test(attributes.name ?? '');
      const kept = Object.entries(attributes).filter(
        ([name]) => !isToken && !VARYING_ATTRIBUTE.test(name),
      );
      const element = { tag, content: JSON.stringify(kept.sort()) };
      if (tag === 'script' && /^application\/json/.test(attributes.type ?? '')) state.add(element);
      outline.push(element);
      open.push(element);
    },
    ontext(text) {
      const element = open.at(-1);
      if (element) element.content += text.replace(/\s+/g, '');
    },
    onclosetag() {
      const element = open.pop();
      if (element?.tag === 'script' && FRAMEWORK_STATE.test(element.content)) state.add(element);
    },
  });
  parser.end(stripPatterns.reduce((rest, each) => rest.replace(new RegExp(each, 'g'), ''), html));
  return outline.filter((element) => !state.has(element));
}
