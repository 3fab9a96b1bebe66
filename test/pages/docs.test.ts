import { readFileSync } from 'node:fs'
import { codeBlocks } from '../support/markdown'

const squeeze = (text) => text.replace(/\s+/g, ' ')
const excerpts = codeBlocks('docs/internals/sample.md').filter(({ language }) => language !== 'sh')

test.each(excerpts)('the excerpt of $label is in that file', ({ label, text }) => {
  expect(squeeze(readFileSync(label, 'utf8'))).toContain(squeeze(text))
})
