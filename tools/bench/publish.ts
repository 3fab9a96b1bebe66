import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { arch, availableParallelism, type } from 'node:os'
import { format, resolveConfig } from 'prettier'
import { describeGoal, formatTable, type Report } from './report'

const PAGE = 'docs/performance.md'

function fill(page: string, id: string, text: string): string {
  const slot = new RegExp(`(<!-- ${id} -->).*?(<!-- /${id} -->)`, 's')
  if (!slot.test(page)) throw new Error(`${PAGE} has no place for "${id}".`)
  return page.replace(slot, (_, open: string, close: string) => `${open}\n\n${text}\n\n${close}`)
}

/** Puts each section's tables, missed goals and images into the performance page. */
export async function publish(reports: Map<string, Report>): Promise<void> {
  const machine = `${type()} ${arch()}, ${availableParallelism()} cores, Node ${process.versions.node}`
  let page = fill(readFileSync(PAGE, 'utf8'), 'machine', `Measured with \`npm run bench -- --write\` on ${machine}.`)
  mkdirSync('docs/images', { recursive: true })

  for (const [name, { tables, goals, images = {} }] of reports) {
    const missed = goals.filter((goal) => !goal.met).map((goal) => `- **Missed.** ${describeGoal(goal)}.`)
    for (const table of tables) page = fill(page, table.id, formatTable(table))
    if (tables.length) page = fill(page, `${name} goals`, missed.join('\n') || 'These goals are met.')
    for (const [file, draw] of Object.entries(images)) writeFileSync(`docs/images/${file}`, await draw())
  }
  writeFileSync(PAGE, await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE }))
}
