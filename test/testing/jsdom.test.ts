/** @jest-environment jsdom */
import { createPhone, inlineCloud, mountPage } from 'wx-db-service/testing'

test("a page mounts in Jest's jsdom environment too", async () => {
  const phone = createPhone(inlineCloud({ greet: ({ name }) => `你好，${name}` })).install()
  const page = await mountPage(`${__dirname}/fixtures/app/pages/classic/index`, { query: { name: '小明' } })
  expect(page.text('.badge')).toContain('你好，小明')
  phone.close()
})
