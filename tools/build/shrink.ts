import { minify, type CompressOptions } from 'terser'
import UglifyJS from 'uglify-js'
import { foldLocals, useArrows } from './arrows'
import { poolConstants } from './pool'

/** A function that is used once stays a function: inlined, it would be made anew on every call. */
const COMPRESS = { passes: 3, pure_getters: true, reduce_funcs: false }

/** An error's report quotes the line that it came from. */
const LINE = 400

async function terse(code: string, compress: CompressOptions | false): Promise<string> {
  return (await minify(code, { ecma: 2017, module: true, compress, format: { max_line_len: LINE } })).code!
}

/** `unsafe` only assumes that built-ins such as `String` have not been replaced. */
function uglify(code: string): string {
  const output = UglifyJS.minify(code, {
    module: true,
    compress: { ...COMPRESS, keep_fargs: false, hoist_funs: true, unsafe: true },
  })
  if (output.error) throw output.error
  return output.code
}

/**
 * Minifies for raw size, since a mini-program's limit counts uncompressed bytes. Each minifier finds savings that the
 * other misses. The client's tests run on the result.
 */
export async function shrink(code: string): Promise<string> {
  const compress = { ...COMPRESS, unsafe_arrows: true }
  const small = await terse(useArrows(uglify(await terse(code, compress))), compress)
  return terse(poolConstants(foldLocals(small)), false)
}
