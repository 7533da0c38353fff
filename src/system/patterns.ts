/** Finds `pattern` anywhere in a text. `*` stands for any text, and all else for itself. */
export function wildcard(pattern: string, flags?: string): RegExp {
  return new RegExp(pattern.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replace(/\*+/g, '.*'), flags);
}
