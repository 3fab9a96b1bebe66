/** @jest-environment jsdom */
import simulate from 'miniprogram-simulate'

// If this fails, pages.md's warning and passOnPathUpdates in testing/page/units.ts can go.
test('miniprogram-simulate alone does not pass an update by path on to a child', () => {
  const child = simulate.load({ template: '{{home.status}}', properties: { home: Object } })
  const page = simulate.render(simulate.load({ template: '<child home="{{home}}"/>', usingComponents: { child } }))
  page.setData({ home: { status: 'loading' } })
  page.setData({ 'home.status': 'success' })
  expect([page.data.home.status, page.dom.textContent]).toEqual(['success', 'loading'])
})
