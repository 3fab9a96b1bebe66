import { codeBlocks, runModule } from '../support/markdown'

export const blocks = codeBlocks('docs/recipes.md')

/** Runs one of the mini-program's files, as docs/recipes.md gives it. */
export function loadRecipe(file, client, wx) {
  const { text } = blocks.find(({ label }) => label === `miniprogram/${file}`)
  return runModule(text, { require: (name) => ({ 'wx-db-service': client })[name], wx })
}
