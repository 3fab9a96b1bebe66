/** Gives every realm that a test makes the test's own counters, which Jest collects. */
const vm = require('node:vm')

const ORIGINAL = Symbol.for('wx-db-service/createContext')
const createContext = (vm[ORIGINAL] ??= vm.createContext)
const counters = (globalThis.__coverage__ = {})

vm.createContext = (globals = {}, options) => createContext(Object.assign(globals, { __coverage__: counters }), options)
