import type { LocalCloudOptions, Permission } from '../types'
import { collectionExists, invalid, noCollection } from './errors'
import type { Doc, Store } from './store'

const NAME = /^[\p{L}\p{N}_-]{1,64}$/u

interface Collection {
  /** Resolves when the store has created it. */
  created: Promise<void>
  /** It was used before anyone created it, so creating it is still no error. */
  assumed: boolean
  /** The test gave it documents that belong to no user, which pages could only be meant to read. */
  isCatalogue?: boolean
}

/** Which collections exist, and under which rule. Owners set both in the console, so an app's source does not say. */
export class Collections {
  private readonly all = new Map<string, Collection>()

  constructor(
    private readonly store: Store,
    private readonly options: Pick<LocalCloudOptions, 'collections' | 'permissions'>,
  ) {}

  has(name: string): boolean {
    return this.all.has(name)
  }

  /** A test that lists no collections gets each one as it is first used. */
  async use(name: string): Promise<void> {
    if (this.options.collections && !this.has(name)) throw noCollection(name)
    await this.assume(name).created
  }

  async create(name: string): Promise<void> {
    const collection = this.assume(name)
    if (!collection.assumed) throw collectionExists(name)
    collection.assumed = false
    await collection.created
  }

  async createFor(name: string, seed: Doc[]): Promise<void> {
    const collection = this.assume(name)
    collection.assumed = false
    collection.isCatalogue ||= seed.some(({ _openid }) => !_openid)
    await collection.created
  }

  permissionOf(name: string): Permission {
    const { permissions = {} } = this.options
    if (Object.hasOwn(permissions, name)) return permissions[name]!
    return this.all.get(name)?.isCatalogue ? 'READONLY' : 'PRIVATE'
  }

  private assume(name: string): Collection {
    if (typeof name !== 'string' || !NAME.test(name)) {
      throw invalid(`A collection's name is 1 to 64 letters, digits, _ or -, not ${JSON.stringify(name)}.`)
    }
    if (!this.has(name)) this.all.set(name, { created: this.store.createCollection(name), assumed: true })
    return this.all.get(name)!
  }
}
