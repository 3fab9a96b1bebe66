const { createInstrumenter } = require('istanbul-lib-instrument')

const instrumenter = createInstrumenter({
  esModules: true,
  compact: false,
  parserPlugins: ['typescript'],
  // A mini-program's realm has no globalThis and no eval, so the counters are a global that it is given.
  coverageGlobalScope: '({ __coverage__ })',
  coverageGlobalScopeFunc: false,
})

exports.instrument = (source, file) => instrumenter.instrumentSync(source, file)
