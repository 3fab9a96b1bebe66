const project = (displayName, options) => ({
  displayName,
  transform: { '\\.ts$': ['ts-jest', { tsconfig: 'tsconfig.json' }] },
  moduleFileExtensions: ['ts', 'js', 'json'],
  modulePathIgnorePatterns: ['<rootDir>/.cache'],
  ...options,
})

module.exports = {
  testTimeout: 60_000,
  projects: [
    project('main', {
      testMatch: ['<rootDir>/test/**/*.test.{ts,js}'],
      testPathIgnorePatterns: ['/node_modules/', '<rootDir>/test/(browser|package)/'],
    }),
    // These two need programs besides Node: Chromium; git and JavaScriptCore.
    project('browser', { testMatch: ['<rootDir>/test/browser/**/*.test.{ts,js}'] }),
    project('package', { testMatch: ['<rootDir>/test/package/**/*.test.{ts,js}'] }),
  ],
}
