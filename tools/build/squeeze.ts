import { parse, type AnyNode, type Program } from 'acorn'
import { ancestor, full } from 'acorn-walk'
import MagicString from 'magic-string'

/** Two rewrites that terser lacks, since they only pay in a file that is shipped uncompressed, as a mini-program's is. */

const read = (code: string): Program => parse(code, { ecmaVersion: 2017 })

/** Turns each function declaration that has no `this` into an arrow, at the top of its block as hoisting would put it. */
export function useArrows(code: string): string {
  for (;;) {
    const text = new MagicString(code)
    let busyUntil = -1
    const blocks: AnyNode[] = []
    full(read(code), (node) => 'body' in node && Array.isArray(node.body) && blocks.push(node))
    // Blocks come innermost first, and one that holds a changed block waits for the next round.
    for (const block of blocks as Program[]) {
      if (block.start < busyUntil) continue
      for (const node of block.body) {
        if (node.type !== 'FunctionDeclaration' || /\bthis\b|\barguments\b/.test(code.slice(node.start, node.end)))
          continue
        const [parameters, body] = [code.slice(node.id.end, node.body.start), code.slice(node.body.start, node.end)]
        text.remove(node.start, node.end)
        text.appendLeft(
          block.body[0]!.start,
          `let ${node.id.name}=${node.async ? 'async' : ''}${parameters.trim()}=>${body};`,
        )
        busyUntil = block.end
      }
    }
    if (!text.hasChanged()) return code
    code = text.toString()
  }
}

/** Pure functions that need no `this`. Fakes replace `Math.random` and `Date`, so those are looked up each time. */
const BUILT_IN = /^((Object|JSON|Array|Math)\.(?!random)\w+|Object|String|Number|Map|Set|undefined)$/
/** What a reference to a pooled value takes, and what its declaration takes besides the value. */
const [REFERENCE, DECLARATION] = [2, 4]

/** Gives a name to each string, built-in and property name that is repeated enough for that to save bytes. */
export function poolConstants(code: string): string {
  const uses = new Map<string, { node: AnyNode; wrap: boolean; saves: number; start: number }[]>()
  function note(value: string, node: AnyNode, start = node.start, wrap = false): void {
    const saves = node.end - start - REFERENCE - (wrap ? 2 : 0)
    if (saves > 0) uses.set(value, [...(uses.get(value) ?? []), { node, wrap, saves, start }])
  }
  const source = (node: AnyNode) => code.slice(node.start, node.end)
  const noteKeys = (node: AnyNode & { properties: AnyNode[] }) => {
    for (const property of node.properties)
      if (
        property.type === 'Property' &&
        !property.computed &&
        !property.shorthand &&
        property.key.type === 'Identifier'
      )
        note(JSON.stringify(property.key.name), property.key, property.key.start, true)
  }

  ancestor(read(code), {
    Literal: (node) => void (typeof node.value === 'string' && note(JSON.stringify(node.value), node)),
    UnaryExpression: (node) => void (source(node) === 'void 0' && note('void 0', node)),
    Identifier(node, _, ancestors) {
      const parent = ancestors[ancestors.length - 2] as AnyNode
      if (BUILT_IN.test(node.name) && parent.type !== 'MemberExpression') note(node.name, node)
    },
    MemberExpression(node) {
      if (BUILT_IN.test(source(node))) note(source(node), node)
      else if (!node.computed && source(node.object) !== 'exports')
        note(JSON.stringify(source(node.property)), node.property, node.property.start - 1, true)
    },
    // Not object literals: with computed keys they are far slower to make.
    ObjectPattern: noteKeys,
  })

  const text = new MagicString(code)
  const pool = [...uses].filter(
    ([value, places]) => places.reduce((sum, { saves }) => sum + saves, 0) > value.length + DECLARATION,
  )
  pool.forEach(([, places], index) => {
    for (const { node, wrap, start } of places)
      text.overwrite(start, node.end, wrap ? `[$pooled${index}]` : ` $pooled${index} `)
  })
  return `let ${pool.map(([value], index) => `$pooled${index}=${value}`).join()};${text.toString()}`
}
