import { parse, type AnyNode, type ObjectExpression, type ObjectPattern } from 'acorn'
import { ancestor } from 'acorn-walk'
import { groupBy, partition, sumBy } from 'lodash'
import MagicString from 'magic-string'

/** Built-ins that need no `this`. Fakes replace `Math.random` and `Date`, so those are looked up each time. */
const BUILT_IN = /^((Object|JSON|Array|Math)\.(?!random)\w+|Object|String|Number|Map|Set)$/
/** The mean bytes of a reference to a pooled value, and of its declaration besides the value. */
const [REFERENCE, DECLARATION] = [1.5, 3]

/** An object is slower to make with a computed key, which is only worth it for a long one. */
const SHORTEST_COMPUTED_KEY = 5

interface Use {
  value: string
  start: number
  end: number
  /** It is a property's name, so its reference goes in brackets. */
  isKey: boolean
}

function findUses(code: string): Use[] {
  const uses: Use[] = []
  const source = (node: AnyNode) => code.slice(node.start, node.end)
  const add = (node: AnyNode) => uses.push({ value: source(node), start: node.start, end: node.end, isKey: false })
  const addKey = (node: AnyNode, start: number) =>
    uses.push({ value: `"${source(node)}"`, start, end: node.end, isKey: true })
  function addKeys({ type, properties }: ObjectExpression | ObjectPattern): void {
    const shortest = type === 'ObjectExpression' ? SHORTEST_COMPUTED_KEY : 0
    for (const node of properties)
      if (node.type === 'Property' && !node.computed && !node.shorthand && node.key.type === 'Identifier')
        if (node.key.name.length >= shortest) addKey(node.key, node.key.start)
  }

  ancestor(parse(code, { ecmaVersion: 2017 }), {
    Literal: (node) => typeof node.value === 'string' && add(node),
    UnaryExpression: (node) => source(node) === 'void 0' && add(node),
    Identifier: (node, _, parents) =>
      BUILT_IN.test(node.name) && parents.at(-2)!.type !== 'MemberExpression' && add(node),
    MemberExpression(node) {
      if (BUILT_IN.test(source(node))) add(node)
      else if (!node.computed && source(node) !== 'module.exports') addKey(node.property, node.property.start - 1)
    },
    ObjectExpression: addKeys,
    ObjectPattern: addKeys,
  })
  return uses
}

const saving = ({ start, end, isKey }: Use) => end - start - REFERENCE - (isKey ? 2 : 0)

/** Gives a name to each string, built-in and property name that is repeated enough for that to save bytes. */
export function poolConstants(code: string): string {
  const text = new MagicString(code)
  const pool = Object.entries(
    groupBy(
      findUses(code).filter((use) => saving(use) > 0),
      'value',
    ),
  )
    .filter(([value, uses]) => sumBy(uses, saving) > value.length + DECLARATION)
    .map(([value, uses], index) => ({ name: `$pooled${index}`, value, uses }))
  for (const { name, uses } of pool)
    for (const { start, end, isKey } of uses) text.overwrite(start, end, isKey ? `[${name}]` : ` ${name} `)

  // One text that is split declares the plain words in fewer bytes than a literal each.
  const [words, others] = partition(pool, ({ value }) => /^"[\w-]+"$/.test(value))
  const split = `[${words.map(({ name }) => name).join()}]="${words.map(({ value }) => value.slice(1, -1)).join(' ')}".split(" ")`
  return `let ${split},${others.map(({ name, value }) => `${name}=${value}`).join()};${text.toString()}`
}
