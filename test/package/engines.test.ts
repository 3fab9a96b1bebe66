import { cases } from './conformance/cases'
import { observe, PROMISES } from './conformance/run'

describe.each(PROMISES)('on JavaScriptCore with no JIT and a %s Promise', (promise) => {
  let observed

  beforeAll(() => {
    observed = observe(require.resolve('wx-db-service'), promise)
  })

  test.each(cases)('$name', ({ name, expected }) => expect(observed[name]).toEqual({ saw: expected, leaks: [] }))
})
