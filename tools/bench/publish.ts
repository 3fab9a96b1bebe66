import { readFileSync, writeFileSync } from 'node:fs'
import { arch, availableParallelism, type } from 'node:os'
import { format, resolveConfig } from 'prettier'
import { formatTable, type Report } from './report'

const PAGE = 'docs/internals/benchmarks.md'

function fill(page: string, id: string, text: string): string {
  const slot = new RegExp(`(<!-- ${id} -->).*?(<!-- /${id} -->)`, 's')
  if (!slot.test(page)) throw new Error(`${PAGE} has no place for "${id}".`)
  return page.replace(slot, (_, open: string, close: string) => `${open}\n\n${text}\n\n${close}`)
}

/** Puts each section's tables into the benchmarks page, and draws its images. */
export async function publish(reports: Iterable<Report>): Promise<void> {
  const machine = `${type()} ${arch()}, ${availableParallelism()} cores, Node ${process.versions.node}`
  let page = fill(readFileSync(PAGE, 'utf8'), 'machine', `Measured with \`npm run bench -- --write\` on ${machine}.`)

  for (const { tables, images = {} } of reports) {
    for (const table of tables) page = fill(page, table.id, formatTable(table))
    for (const [file, draw] of Object.entries(images)) writeFileSync(`docs/images/${file}`, await draw())
  }
  writeFileSync(PAGE, await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE }))
}
