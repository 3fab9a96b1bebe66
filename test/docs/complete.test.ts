import ts from 'typescript'
import { createError } from '../../miniprogram/db-service/errors'
import * as formats from '../../miniprogram/db-service/formats'
import { CALL_RULES, CONFIG_RULES } from '../../miniprogram/db-service/options'
import { namesIn, rowsUnder } from './manual'

const client = require('wx-db-service')

const ENTRY = 'miniprogram/db-service/index.ts'
const program = ts.createProgram([ENTRY], { strict: true, types: [], lib: ['lib.es2017.d.ts'] })
const checker = program.getTypeChecker()
const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY)))

const typeOf = (name) => checker.getDeclaredTypeOfSymbol(exported.find((symbol) => symbol.name === name))
const fieldsOf = (name) =>
  typeOf(name)
    .getProperties()
    .map((field) => field.name)
const valuesOf = (union) => union.types.map(({ value }) => value)
const eventTypes = valuesOf(checker.getTypeOfSymbol(typeOf('DbEvent').getProperty('type')))
const [callOptions, settings] = [CALL_RULES, CONFIG_RULES].map(Object.keys)
const policy = fieldsOf('Policy')
const without = (names, others) => names.filter((name) => !others.includes(name))

test.each([
  ['reference', 'Exports', Object.keys(client)],
  ['reference', 'For one call', without(callOptions, policy)],
  ['reference', 'For one call, or as a default through `configure`', policy],
  ['reference', 'Settings', without(settings, policy)],
  ['reference', 'The response', fieldsOf('DbResponse')],
  ['reference', 'Envelopes', Object.keys(client.envelopes).map((name) => `envelopes.${name}`)],
  ['reference', 'The cache', fieldsOf('CacheOptions')],
  ['reference', 'Events', [...eventTypes, ...without(fieldsOf('DbEvent'), ['type'])]],
  ['reference', 'Statistics', fieldsOf('FunctionStats')],
  ['errors', 'Codes', valuesOf(typeOf('ErrorCode'))],
  ['errors', 'Fields', without(fieldsOf('DbError'), ['stack'])],
  ['formats', 'On the phone', Object.values(formats)],
])('%s.md lists under "%s" exactly what the code has', (page, heading, names) => {
  const listed = rowsUnder(page, heading).flatMap(([first]) => namesIn(first))
  expect(listed.sort()).toEqual([...names].sort())
})

test('the reference lists exactly the exported types', () => {
  const listed = rowsUnder('reference', 'Types').flatMap(([, types]) => namesIn(types))
  const names = exported.map(({ name }) => name)
  expect(listed.sort()).toEqual(without(names, Object.keys(client)).sort())
})

test.each(rowsUnder('errors', 'Codes'))('%s shows the user the text in errors.md', (cell, _means, _outcome, text) => {
  expect(createError({ code: namesIn(cell)[0], outcome: 'not-applied' }).userMessage).toBe(text)
})

test.each(rowsUnder('errors', 'HTTP statuses'))('checkStatus makes %s into %s', (statuses, cell) => {
  for (const status of statuses.match(/\d{3}/g))
    expect(() => client.checkStatus({ statusCode: +status })).toThrow(
      expect.objectContaining({ code: namesIn(cell)[0], outcome: 'unknown' }),
    )
})
