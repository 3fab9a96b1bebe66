/** `wx.cloud.database()`: the mini-program's shapes of calls, results and errors, around Tencent's query builder. */
import type { CollectionReference, DocumentReference, Query } from '@cloudbase/database'
import { inCallersStyle, type Callbacks } from '../call-styles'
import { kindOf, wrongType } from '../data'
import { dataOf, type StartTrip } from '../direct'
import { apiError } from '../errors'
import type { Link } from '../link'
import type { AppProcess } from '../process'
import { createBuilder } from './builder'
import type { Document } from './types'
import { watch, type WatchOptions } from './watch'

/** The most that the builder asks for at once. */
const MAX_WATCHED = 1000
const STAGES =
  'addFields bucket bucketAuto count geoNear group limit lookup match project replaceRoot sample skip sort sortByCount unwind'

type Options = Callbacks<Document & { errMsg: string }> & { data?: Document }
type Operation = (options?: Options) => Promise<Document> | undefined
type Aggregation = ReturnType<CollectionReference['aggregate']>

export interface DatabaseParts {
  app: AppProcess
  link: Link
  startTrip: StartTrip
}

export interface DatabaseOptions {
  env?: string
  /** `false` makes `doc().get()` of a missing document give `data: null`. */
  throwOnNotFound?: boolean
}

function dataIn({ data }: Options): Document {
  if (kindOf(data) !== 'Object') throw wrongType('parameter.data', 'object', data)
  return data!
}

/** Unlike the server's, this `where` takes conditions that are all undefined, and so matches everything. */
const isBlank = (conditions: object) =>
  kindOf(conditions) === 'Object' && Object.values(conditions).every((value) => value === undefined)

export function createDatabase({ app, link, startTrip }: DatabaseParts, config: DatabaseOptions = {}) {
  const { db, through } = createBuilder()

  /** One of the functions that end a chain, such as `get`. `api` names it in `errMsg`. */
  function operation(
    api: string,
    run: (options: Options) => Promise<Document>,
    shape: (reply: Document) => Document,
  ): Operation {
    const send = async (action: string, params: object) => ({ data: await startTrip(api, action, params).answer })
    const perform = async (options: Options) => {
      try {
        return { ...shape(await through(send, () => run(options))), errMsg: `${api}:ok` }
      } catch (error) {
        // The builder's own refusals have only a message.
        throw 'errMsg' in Object(error) ? error : apiError(api, (error as Error).message)
      }
    }
    return (options = {}) => inCallersStyle(options, perform(options))
  }

  function follow(target: Query | DocumentReference, options: WatchOptions) {
    for (const name of ['onChange', 'onError'] as const) {
      if (typeof options?.[name] !== 'function') throw wrongType(`parameter.${name}`, 'function', options?.[name])
    }
    const [api, action] = ['collection.watch', 'database.watch']
    // Only the first read is a request of the phone's. The later ones stand for what the cloud pushes.
    const ask = async (params: object, first: boolean) => ({
      data: first ? await startTrip(api, action, params).answer : dataOf(api, await link.ask({ action, params })),
    })
    return watch(
      app,
      link,
      async (first) => {
        let reply: ReturnType<typeof ask> | undefined
        const rows = async () =>
          (
            (await through(
              (_, params) => (reply ??= ask(params, first)),
              () => target.get(),
            )) as Document
          ).data as Document[]
        return [await rows(), await rows()]
      },
      options,
    )
  }

  function document(ref: DocumentReference) {
    const missing = (verb: string, access: string) =>
      new Error(
        `cannot ${verb} document with _id ${ref.id}, please make sure that the document exists and you have the corresponding ${access} permission`,
      )
    return {
      _id: ref.id,
      field: (projection: object) => document(ref.field(projection)),
      get: operation(
        'document.get',
        () => ref.get(),
        ({ data }) => {
          const [found = null] = data as Document[]
          if (!found && config.throwOnNotFound !== false) throw missing('find', 'access')
          return { data: found }
        },
      ),
      set: operation(
        'document.set',
        (options) => ref.set(dataIn(options)),
        ({ updated, upsertedId }) => ({
          _id: ref.id,
          stats: { updated: updated as number, created: Number(upsertedId !== undefined) },
        }),
      ),
      update: operation(
        'document.update',
        (options) => ref.update(dataIn(options)),
        ({ updated }) => ({ stats: { updated: updated as number } }),
      ),
      remove: operation(
        'document.remove',
        () => ref.remove(),
        ({ deleted }) => {
          if (!deleted && config.throwOnNotFound !== false) throw missing('remove', 'Write')
          return { stats: { removed: deleted as number } }
        },
      ),
      watch: (options: WatchOptions) => follow(ref, options),
    }
  }

  function query(ref: Query, limited = false) {
    return {
      where: (conditions: object) => query(ref.where(isBlank(conditions) ? {} : conditions), limited),
      orderBy: (path: string, order: string) => query(ref.orderBy(path, String(order).toLowerCase() as 'asc'), limited),
      skip: (count: number) => query(ref.skip(count), limited),
      limit: (count: number) => query(ref.limit(count), true),
      field: (projection: object) => query(ref.field(projection), limited),
      get: operation(
        'collection.get',
        () => ref.get(),
        ({ data }) => ({ data: data as Document[] }),
      ),
      count: operation(
        'collection.count',
        () => ref.count(),
        ({ total }) => ({ total: total as number }),
      ),
      update: operation(
        'collection.update',
        (options) => ref.update(dataIn(options)),
        ({ updated }) => ({ stats: { updated: updated as number } }),
      ),
      remove: operation(
        'collection.remove',
        () => ref.remove(),
        ({ deleted }) => ({ stats: { removed: deleted as number } }),
      ),
      watch: (options: WatchOptions) => follow(limited ? ref : ref.limit(MAX_WATCHED), options),
    }
  }

  function aggregate(pipeline: Aggregation): Document {
    const stages = STAGES.split(' ').map((stage) => [
      stage,
      (value: unknown) => aggregate(pipeline[stage as 'match'](value)),
    ])
    const end = operation(
      'collection.aggregate',
      () => pipeline.end(),
      ({ data }) => ({ list: data as Document[] }),
    )
    return { ...(Object.fromEntries(stages) as Document), end }
  }

  function collection(collectionName: string) {
    if (typeof collectionName !== 'string' || !collectionName)
      throw wrongType('collectionName', 'a non-empty string', collectionName)
    const ref = db.collection(collectionName)
    return {
      ...query(ref),
      collectionName,
      doc(id: string | number) {
        if (!id && id !== 0) throw apiError('collection.doc', 'docId must not be empty')
        return document(ref.doc(id))
      },
      add: operation(
        'collection.add',
        (options) => ref.add(dataIn(options)),
        ({ id }) => ({ _id: id as string }),
      ),
      aggregate: () => aggregate(ref.aggregate()),
    }
  }

  const { command, Geo, serverDate, RegExp } = db as Record<'command' | 'Geo' | 'serverDate' | 'RegExp', object>
  return { config, collection, command, Geo: callableWithoutNew(Geo), serverDate, RegExp } as Document
}

/** Pages write `db.Geo.Point(…)`, and the builder's are classes. */
function callableWithoutNew(shapes: object) {
  const classes = shapes as Record<string, new (...args: unknown[]) => object>
  const factories = Object.entries(classes).map(([name, Class]) => [
    name,
    function (...args: unknown[]) {
      return new Class(...args)
    },
  ])
  return Object.fromEntries(factories) as object
}
