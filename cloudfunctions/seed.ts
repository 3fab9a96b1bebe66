/** Gives an empty environment its collections and sample rows. A real shop deletes this file and its callers. */
import { db, rowsOf } from './database'
import { articles, goods } from './sample-data'

const NO_SUCH_COLLECTION = -502005
const samples = { goods, articles, orders: [], saves: [], db_service_receipts: [] }
type Name = keyof typeof samples
const seeded = new Set<Name>()

/** Runs `create`. If another instance won the race it fails, in no documented way, so `find` decides. */
async function createOnce(create: () => unknown, find: () => unknown): Promise<void> {
  try {
    await create()
  } catch (error) {
    await Promise.resolve(find()).catch(() => Promise.reject(error as Error))
  }
}

async function idsIn(name: Name): Promise<string[]> {
  const read = () => rowsOf<{ _id: string }>(db.collection(name).field({ _id: true }))
  try {
    return (await read()).map((row) => row._id)
  } catch (error) {
    if ((error as { errCode?: number }).errCode !== NO_SUCH_COLLECTION) throw error
    await createOnce(() => db.createCollection(name), read)
    return []
  }
}

/** Costs one read in an instance's life. Rows are only ever added, under fixed ids, so no race can reset the stock. */
async function seedOne(name: Name): Promise<void> {
  if (seeded.has(name)) return
  const rows: { _id: string }[] = samples[name]
  const present = await idsIn(name)
  const holdsOwnData = present.some((id) => !rows.some((row) => row._id === id))
  const missing = holdsOwnData ? [] : rows.filter((row) => !present.includes(row._id))
  const collection = db.collection(name)
  await Promise.all(
    missing.map((data) =>
      createOnce(
        () => collection.add({ data }),
        () => collection.doc(data._id).get(),
      ),
    ),
  )
  seeded.add(name)
}

export const seed = (...names: Name[]) => Promise.all(names.map(seedOne))
