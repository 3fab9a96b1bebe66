import { samplesOf } from './samples'

beforeEach(() => jest.resetModules())

describe.each(samplesOf('docs/testing.md', 'js'))('sample %# of docs/testing.md', (sample) => {
  new Function('require', 'jest', sample)(require, jest)
})
