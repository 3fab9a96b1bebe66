/** For the client's files that a test imports directly: the same counters as in the bundle, so that the two add up. */
const { transformSync } = require('esbuild')
const { instrument } = require('./instrument')

module.exports = {
  canInstrument: true,
  process: (source, file) => transformSync(instrument(source, file), { loader: 'ts', format: 'cjs' }),
}
