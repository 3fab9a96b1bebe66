import { readFileSync } from 'node:fs'
import { marked } from 'marked'
import { inlineCloud } from 'wx-db-service/testing'
import { usePhone } from './harness'

const kit = usePhone(() => inlineCloud({ getHomeData: ({ city }) => ({ delivery: `送至${city}` }) }))
const squeeze = (text) => text.replace(/\s+/g, ' ')

// A code block names its file after its language.
const excerpts = ['docs/internals/sample.md']
  .flatMap((doc) => marked.lexer(readFileSync(doc, 'utf8')))
  .filter((token) => token.type === 'code' && token.lang !== 'sh')
  .map(({ lang, text }) => [lang.split(' ')[1], text])

test.each(excerpts)('the excerpt of %s is in that file', (file, text) => {
  expect(squeeze(readFileSync(file, 'utf8'))).toContain(squeeze(text))
})

test("the manual's first page fails, and loads on 再试一次", async () => {
  kit.phone.script({ error: -504002 })
  const page = await kit.open('test/pages/fixtures/manual')
  await page.tap('再试一次')
  await kit.pass()
  expect(page.text()).toBe('送至上海')
})
