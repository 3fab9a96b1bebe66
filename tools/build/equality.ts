import type { Plugin } from 'esbuild'
import MagicString from 'magic-string'
import ts from 'typescript'

const { SyntaxKind, TypeFlags } = ts
const KINDS = [TypeFlags.StringLike, TypeFlags.NumberLike, TypeFlags.BooleanLike, TypeFlags.Object, TypeFlags.Undefined]

/** The kinds of value that a type admits, or nothing if it admits `null` or is not known. */
function kindsOf(type: ts.Type): ts.TypeFlags[] | undefined {
  const kinds = (type.isUnion() ? type.types : [type]).map(({ flags }) => KINDS.find((kind) => flags & kind))
  return kinds.every((kind) => kind !== undefined) ? kinds : undefined
}

/** Drops the third character of `===` and `!==` where the types show that nothing can be coerced. */
export const shortEquality = (program: ts.Program): Plugin => ({
  name: 'short-equality',
  setup(build) {
    const checker = program.getTypeChecker()
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const file = program.getSourceFile(path)!
      const text = new MagicString(file.text)
      function visit(node: ts.Node): void {
        ts.forEachChild(node, visit)
        if (!ts.isBinaryExpression(node)) return
        const { kind, end } = node.operatorToken
        if (kind !== SyntaxKind.EqualsEqualsEqualsToken && kind !== SyntaxKind.ExclamationEqualsEqualsToken) return
        const [left, right] = [node.left, node.right].map((side) => kindsOf(checker.getTypeAtLocation(side)))
        const defined = left && right && new Set([...left, ...right].filter((each) => each !== TypeFlags.Undefined))
        if (defined?.size === 1 && !defined.has(TypeFlags.BooleanLike)) text.remove(end - 1, end)
      }
      visit(file)
      return { contents: text.toString(), loader: 'ts' }
    })
  },
})
