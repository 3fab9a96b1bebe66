export const byId = <T extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as T

/** Strings become text nodes, so data can never turn into markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = Object.assign(document.createElement(tag), { className })
  node.append(...children)
  return node
}

/** Unchanged rows are left alone, so that their text can be selected. */
export function drawRows(list: HTMLElement, rows: HTMLElement[]): void {
  rows.forEach((row, index) => {
    const old = list.children[index]
    if (!old) list.append(row)
    else if (!old.isEqualNode(row)) old.replaceWith(row)
  })
  while (list.children.length > rows.length) list.lastElementChild!.remove()
}
