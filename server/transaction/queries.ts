/** Queries, which run outside the transaction, with its own writes laid over what they return. */
import { Unprotectable } from '../misuse'
import { both, either, fieldsRead, inOrder, isPositional, matches, overlap, union, withPositions } from './conditions'
import { decode, idOf, withoutId, type Doc } from './ejson'
import { byId, GET, MAX_PAGE, REMOVE, type Id, type Params, type Request, type Result } from './requests'
import { MAX_OPERATIONS, tooManyOperations } from './transaction'
import type { Workspace } from './workspace'

/** The written documents that the database would judge or place wrongly, and those of them that match now. */
interface Overlay {
  moved: Id[]
  matching: Map<Id, string>
}

async function overlayOf(workspace: Workspace, request: Request): Promise<Overlay> {
  const { collectionName, query, order } = request.params
  const read = union(fieldsRead(decode(query)), fieldsRead(decode(order)))
  const moved = [...workspace.written(collectionName)].filter(([, fields]) => overlap(fields, read)).map(([id]) => id)
  const matching = new Map<Id, string>()
  for (const id of moved) {
    const text = await workspace.read(request, id)
    if (text && matches(query, decode(text))) matching.set(id, text)
  }
  return { moved, matching }
}

const withParams = (request: Request, params: Partial<Params>): Request => ({
  ...request,
  params: { ...request.params, ...params },
})

const without = (request: Request, ids: Id[]): Request =>
  ids.length ? withParams(request, { query: both(request.params.query, { _id: { $nin: ids } }) }) : request

const list = async (workspace: Workspace, request: Request): Promise<string[]> =>
  (await workspace.readCommitted(request)).list ?? []

export async function count(workspace: Workspace, request: Request): Promise<Result> {
  const { moved, matching } = await overlayOf(workspace, request)
  const { total = 0 } = await workspace.readCommitted(without(request, moved))
  return { total: total + matching.size }
}

export async function find(workspace: Workspace, request: Request): Promise<Result> {
  const { collectionName, projection } = request.params
  const written = workspace.written(collectionName)
  if (!written.size) return workspace.readCommitted(request)

  // The rows are told apart by their ids, so a projection may drop those only at the end.
  const { _id: wantsId = 1, ...others } = JSON.parse(projection ?? '{}') as Doc
  const dropsId = decode(projection)._id === 0
  const fields = Object.keys(others).length ? others : !dropsId && projection && { _id: wantsId }
  const kept = withParams(request, { projection: fields ? JSON.stringify(fields) : undefined })

  const rows: string[] = []
  for (const row of await select(workspace, kept)) {
    const id = idOf(row)
    rows.push(written.has(id) ? (await workspace.read(request, id, kept.params.projection))! : row)
  }
  return { list: dropsId ? rows.map(withoutId) : rows }
}

/** The right documents in the right order. Those that the transaction has written may be out of date. */
async function select(workspace: Workspace, request: Request): Promise<string[]> {
  const overlay = await overlayOf(workspace, request)
  if (!overlay.matching.size) return list(workspace, without(request, overlay.moved))
  const page = await merge(workspace, request, overlay)
  const { query, projection } = request.params
  if (!projection) return page

  const ids = page.map(idOf)
  const chosen = withParams(request, { query: both(query, { _id: { $in: ids } }), offset: undefined, limit: MAX_PAGE })
  const projected = new Map((await list(workspace, chosen)).map((row) => [idOf(row), row]))
  return page.flatMap((row, index) => (overlay.matching.has(ids[index]!) ? row : (projected.get(ids[index]!) ?? [])))
}

async function merge(workspace: Workspace, request: Request, { moved, matching }: Overlay): Promise<string[]> {
  const { query, order, offset = 0, limit = MAX_PAGE } = request.params
  // Asking for our own documents too keeps their places in the collection's natural order.
  const widened = { query: either(query, { _id: { $in: [...matching.keys()] } }), projection: undefined }
  const rows = new Map<Id, string>()
  for (let read = 0, wanted = offset + limit + moved.length; read < wanted; read += MAX_PAGE) {
    const window = { ...widened, offset: read || undefined, limit: Math.min(wanted - read, MAX_PAGE) }
    const page = await list(workspace, withParams(request, window))
    for (const row of page) rows.set(idOf(row), row)
    if (page.length < MAX_PAGE) break
  }
  for (const id of moved) {
    if (matching.has(id)) rows.set(id, matching.get(id)!)
    else rows.delete(id)
  }
  const compare = inOrder(decode(order))
  const sorted = [...rows.values()].map((row) => ({ row, doc: decode(row) })).sort((a, b) => compare(a.doc, b.doc))
  return sorted.slice(offset, offset + limit).map(({ row }) => row)
}

/** `where().update()` and `where().remove()`: finds the documents, then writes each by id. */
export async function writeMatching(workspace: Workspace, request: Request): Promise<Result> {
  const { action, params } = request
  const { collectionName, query, multi, merge } = params
  const update = params.data as string | undefined
  const positional = update !== undefined && isPositional(update)
  const limit = multi ? MAX_OPERATIONS + 1 : 1
  const finding = { ...request, action: GET, params: { collectionName, queryType: 'WHERE' as const, query, limit } }
  const rows = positional ? (await find(workspace, finding)).list! : await select(workspace, finding)
  if (rows.length > workspace.transaction.operationsLeft) throw tooManyOperations()

  let total = 0
  for (const row of rows) {
    const id = idOf(row)
    const change = update && {
      data: positional ? withPositions(update, query, decode(row)) : update,
      merge,
      upsert: false,
    }
    const result = await workspace.write({ ...request, params: { ...byId(collectionName, id), ...change } }, id)
    total += result.updated ?? result.deleted ?? 0
  }
  return action === REMOVE ? { deleted: total } : { updated: total }
}

/** The condition that a pipeline begins with. */
export const leadingMatch = ({ stages: [first] = [] }: Params): string | undefined =>
  first?.stageKey === '$match' ? first.stageValue : undefined

/** A pipeline cannot be given the transaction's writes, so it runs only if they make no difference to it. */
export async function aggregate(workspace: Workspace, request: Request): Promise<Result> {
  const { collectionName, stages = [] } = request.params
  const unseen = (name: string) =>
    new Unprotectable(`aggregate() cannot see what the handler wrote to ${name}. Run it before that, or use where().`)
  for (const { stageValue } of stages)
    for (const [, name] of stageValue.matchAll(/"from":"([^"]+)"/g))
      if (workspace.written(name!).size) throw unseen(name!)

  const written = [...workspace.written(collectionName).keys()]
  if (!written.length) return workspace.readCommitted(request)
  for (const id of written) {
    const text = await workspace.read(request, id)
    if (text && matches(leadingMatch(request.params), decode(text))) throw unseen(collectionName)
  }
  const exclusion = { stageKey: '$match', stageValue: JSON.stringify({ _id: { $nin: written } }) }
  return workspace.readCommitted(withParams(request, { stages: [exclusion, ...stages] }))
}
