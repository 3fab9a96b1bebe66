import { parse, type Program } from 'acorn'
import { full } from 'acorn-walk'
import MagicString from 'magic-string'

/** Beyond this, the parameters cost more than `let` and `return`. */
const MAX_FOLDED_LOCALS = 4

/** Turns each function declaration that has no `this` into an arrow, at the top of its block as hoisting would put it. */
export function useArrows(code: string): string {
  const text = new MagicString(code)
  let busyUntil = -1
  // Blocks come innermost first, and one that holds a changed block waits for the next round.
  full(parse(code, { ecmaVersion: 2017 }), (block) => {
    if (!('body' in block) || !Array.isArray(block.body) || block.start < busyUntil) return
    const statements = block.body as Program['body']
    for (const node of statements) {
      if (node.type !== 'FunctionDeclaration' || /\b(this|arguments)\b/.test(code.slice(node.start, node.end))) continue
      const [parameters, body] = [code.slice(node.id.end, node.body.start), code.slice(node.body.start, node.end)]
      text.remove(node.start, node.end)
      text.appendLeft(statements[0]!.start, `let ${node.id.name}=${node.async ? 'async' : ''}${parameters}=>${body};`)
      busyUntil = block.end
    }
  })
  return text.hasChanged() ? useArrows(text.toString()) : code
}

/** Turns `(a) => { let b = x; return y }` into `(a, b) => (b = x, y)`. */
export function foldLocals(code: string): string {
  const text = new MagicString(code)
  full(parse(code, { ecmaVersion: 2017 }), (node) => {
    if (node.type !== 'ArrowFunctionExpression' || node.body.type !== 'BlockStatement') return
    const [locals, last, ...more] = node.body.body
    if (more.length || locals?.type !== 'VariableDeclaration' || last?.type !== 'ReturnStatement' || !last.argument)
      return
    const parameters = node.params.map(({ start, end }) => code.slice(start, end))
    const names = locals.declarations.map(({ id, init }) => id.type === 'Identifier' && init && id.name)
    const isPlain = !parameters.some((parameter) => /=|^\.\.\./.test(parameter))
    if (!isPlain || names.length > MAX_FOLDED_LOCALS || !names.every(Boolean)) return
    const head = `${node.async ? 'async' : ''}(${[...parameters, ...names].join()})=>(`
    text.overwrite(node.start, locals.declarations[0]!.start, head)
    text.overwrite(locals.declarations.at(-1)!.end, last.argument.start, ',(')
    text.overwrite(last.argument.end, node.end, '))')
  })
  return text.toString()
}
