const js = require('@eslint/js')
const globals = require('globals')
const ts = require('typescript-eslint')

const wechat = Object.fromEntries(
  ['wx', 'App', 'Page', 'Component', 'Behavior', 'getApp', 'getCurrentPages'].map((name) => [name, 'readonly']),
)

module.exports = ts.config(
  { ignores: ['dist', '.cache', 'coverage', 'cloudfunctions/*/index.js'] },
  js.configs.recommended,
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['test/**/*.ts'],
    extends: [ts.configs.recommended],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  { files: ['**/*.js', '**/*.mjs'], languageOptions: { globals: globals.node } },
  { files: ['test/**'], languageOptions: { globals: { ...globals.node, ...globals.jest, ...wechat } } },
)
