export const byId = <T extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as T

/** Strings become text nodes, so data can never turn into markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = Object.assign(document.createElement(tag), { className })
  node.append(...children)
  return node
}
