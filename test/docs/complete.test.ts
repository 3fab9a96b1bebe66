import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import { createError } from '../../miniprogram/db-service/errors/db-error'
import { namesIn, rowsUnder } from './manual'

const client = require('wx-db-service')
const server = require('wx-db-service/server')

const SOURCE = 'miniprogram/db-service'
const ENTRIES = [`${SOURCE}/index.ts`, 'server/index.ts']
const program = ts.createProgram(ENTRIES, { strict: true, types: [], lib: ['lib.es2022.d.ts'] })
const checker = program.getTypeChecker()
const exported = ENTRIES.flatMap((entry) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))),
)

const typeOf = (name) => checker.getDeclaredTypeOfSymbol(exported.find((symbol) => symbol.name === name))
const fieldsOf = (...names) => [
  ...new Set(
    names.flatMap((name) =>
      typeOf(name)
        .getProperties()
        .map((field) => field.name),
    ),
  ),
]
const valuesOf = (union) => union.types.map(({ value }) => value)
const without = (names, others) => names.filter((name) => !others.includes(name))
const listedUnder = (page, heading) => rowsUnder(page, heading).flatMap(([first]) => namesIn(first))

const policy = fieldsOf('Policy')
const eventTypes = valuesOf(checker.getTypeOfSymbol(typeOf('TraceEvent').getProperty('type')))

/** A page, a heading in each language, and what the first column under it must name. */
const TABLES = [
  ['reference', 'Exports', '导出', Object.keys(client)],
  ['reference', 'Options', '选项', without(fieldsOf('RequestOptions', 'TaskOptions', 'LoadOptions'), policy)],
  ['reference', 'Options that are also settings', '也能全局设置的选项', policy],
  ['reference', 'Settings', '全局设置', without(fieldsOf('Config'), policy)],
  ['reference', 'The response', '响应', fieldsOf('DbResponse')],
  ['reference', 'Errors', '错误', valuesOf(typeOf('ErrorCode'))],
  ['reference', "An error's fields", '错误对象的字段', without(fieldsOf('DbError'), ['stack'])],
  ['reference', 'Events', '事件', eventTypes],
  ['writes', 'What a handler may do', '函数里能做什么', [...fieldsOf('Tools'), 'openapi', 'callFunction', 'cloudPay']],
  ['writes', 'Your own keys', '用自己的编号去重', fieldsOf('OnceOptions')],
]

describe.each([
  ['en', (english) => english],
  ['zh', (_english, chinese) => chinese],
])('docs/%s', (language, pick) => {
  const reference = (...headings) => rowsUnder(`${language}/reference`, pick(...headings))

  test.each(TABLES)('%s.md lists under "%s" exactly what the code has', (page, english, chinese, names) => {
    expect(listedUnder(`${language}/${page}`, pick(english, chinese)).sort()).toEqual([...names].sort())
  })

  test.each(Object.keys(server))('names the server half’s %s', (name) => {
    const pages = ['start', 'writes'].map((page) => readFileSync(`docs/${language}/${page}.md`, 'utf8'))
    expect(pages.join()).toContain(name)
  })

  test.each(reference('Errors', '错误'))('%s shows the user the text in the table', (cell, _means, text) => {
    expect(createError({ code: namesIn(cell)[0], outcome: 'not-applied' }).userMessage).toBe(text)
  })

  test.each(reference('HTTP statuses', 'HTTP 状态码'))('checkStatus makes %s into %s', (statuses, cell) => {
    for (const status of statuses.match(/\d{3}/g))
      expect(() => client.checkStatus({ statusCode: +status })).toThrow(
        expect.objectContaining({ code: namesIn(cell)[0], outcome: 'unknown' }),
      )
  })
})

test('formats.md lists exactly the keys that the client uses', () => {
  const sources = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith('.ts'))
  const keys = sources.flatMap((file) => readFileSync(join(SOURCE, file), 'utf8').match(/(?<=')dbs:[\w:]+/g) ?? [])
  expect(listedUnder('internals/formats', 'On the phone').sort()).toEqual(keys.sort())
})
