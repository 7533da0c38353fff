const MAX_DEPTH = 3;

/** A short CSS path for people to read, such as `main > img.hero`. */
export function describeElement(node: Node | null | undefined): string {
  const steps: string[] = [];
  let element = node instanceof Element ? node : (node?.parentElement ?? null);
  for (; element && steps.length < MAX_DEPTH; element = element.parentElement) {
    // Attributes, not properties: a form's fields shadow its `id`.
    const id = element.getAttribute('id');
    const [firstClass] = element.classList;
    if (element === document.body && steps.length > 0) break;
    steps.unshift(element.localName + (id ? `#${id}` : firstClass ? `.${firstClass}` : ''));
    if (id) break;
  }
  return steps.join(' > ').slice(0, 200);
}
