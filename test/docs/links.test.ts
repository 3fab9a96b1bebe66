import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { JSDOM } from 'jsdom'
import { marked } from 'marked'

const files = ['.', 'docs/en', 'docs/zh', 'docs/internals'].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
)

const select = (file, selector) => [...JSDOM.fragment(marked(readFileSync(file, 'utf8'))).querySelectorAll(selector)]

/** As GitHub names them: a repeated heading gains -1, -2 and so on. */
function anchorsOf(file) {
  const slugs = select(file, 'h1, h2, h3, h4, h5, h6').map(({ textContent }) =>
    textContent
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length
    return earlier ? `${slug}-${earlier}` : slug
  })
}

function resolves(from, link) {
  const [path, anchor] = link.split('#').map(decodeURIComponent)
  const target = path ? join(dirname(from), path) : from
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
}

test.each(files)('every relative link and anchor in %s resolves', (file) => {
  const links = select(file, 'a[href], img').map((node) => node.getAttribute('href') ?? node.getAttribute('src'))
  expect(links.filter((link) => !/^[a-z]+:/.test(link) && !resolves(file, link))).toEqual([])
})

test.each(['nowhere.md', '#nowhere', 'limits.md#exports'])('the link %s would be caught', (link) => {
  expect(resolves('docs/en/reference.md', link)).toBe(false)
})
