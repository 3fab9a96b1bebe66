import { transform } from 'sucrase'

const STRICT = '"use strict";'

/** Compiling is most of a launch's time, and every test launches anew. */
const compiled = new Map<string, { source: string; code: string }>()

function toCommonJs(source: string, file: string): string {
  const isTypeScript = file.endsWith('.ts')
  if (!isTypeScript && !/\b(import|export)\b/.test(source)) return source
  const { code } = transform(source, {
    transforms: isTypeScript ? ['typescript', 'imports'] : ['imports'],
    disableESTransforms: true,
    filePath: file,
  })
  // The words were only in a comment or a string, so this is no ES module and need not be strict.
  return code === STRICT + source ? source : code
}

/** WXS has no regular expression literals, so strings and comments are all that can hide a word. */
const WXS_WORDS =
  /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\/.*|\/\*[^]*?\*\/|[{,]\s*\w+\s*:)|(\.?)\b(constructor|const|let|class|enum|export|extends|import|super)\b/g

/** In WXS `constructor` is a type's name, such as 'Array', a `const` is a `var`, and `class` is an ordinary name. */
const fromWxs = (source: string) =>
  source.replace(WXS_WORDS, (match, skipped: string | undefined, dot: string, word: string) => {
    if (word === 'constructor') return dot ? '.constructor?.name' : match
    if (skipped || dot) return match
    return word === 'const' || word === 'let' ? 'var' : `${word}_`
  })

/** Turns a .js, .ts, .json or .wxs file into CommonJS. Each line keeps its number. */
export function compileScript(source: string, file: string): string {
  if (file.endsWith('.wxs')) return fromWxs(source)
  if (file.endsWith('.json')) return `module.exports = ${source}`
  if (compiled.get(file)?.source !== source) compiled.set(file, { source, code: toCommonJs(source, file) })
  return compiled.get(file)!.code
}
