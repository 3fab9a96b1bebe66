/** The database, the files and the containers, and a phone's way to them. None of it does I/O, so it also serves a cloud on a virtual clock. */
import { callContainer } from './containers'
import type { DatabaseParams } from './database/actions'
import { Database } from './database/database'
import type { Store } from './database/store'
import { RateLimit } from './rate-limit'
import { storageAction, type Bucket, type StorageParams } from './storage/actions'
import { Files } from './storage/files'
import type { ContainerRequest, DirectReply, DirectRequest, LocalCloudOptions } from './types'
import { refusalOf } from './wire-error'

export type ResourceOptions = Omit<LocalCloudOptions, 'functionsRoot'>

export class Resources {
  readonly database: Database
  readonly bucket: Bucket = { files: new Files(), url: 'https://storage.invalid' }
  readonly rateLimit: RateLimit

  private constructor(
    store: Store,
    private readonly options: ResourceOptions,
  ) {
    this.database = new Database(store, options)
    this.rateLimit = new RateLimit(options.rateLimit, options.clock ?? Date)
  }

  static async open(store: Store, options: ResourceOptions): Promise<Resources> {
    const resources = new Resources(store, options)
    const { database } = resources
    try {
      for (const [name, documents] of Object.entries(options.collections ?? {})) await database.seed(name, documents)
      return resources
    } catch (error) {
      await database.close()
      throw error
    }
  }

  /** Answers a phone. A refusal is an answer too. */
  async serve({ action, params }: DirectRequest, openid: string): Promise<DirectReply> {
    const [service, name = ''] = action.split('.')
    try {
      if (service === 'container') {
        const request = params as ContainerRequest
        const header = { ...request.header, 'x-wx-openid': openid }
        return { data: await callContainer(this.options.containers, { ...request, header }) }
      }
      // A watch reads again at each change, where the platform would push.
      if (name !== 'watch') this.rateLimit.enforce()
      if (service === 'storage') return { data: storageAction(name, params as StorageParams, this.bucket, openid) }
      return await this.database.handleFor(openid, name, params as DatabaseParams)
    } catch (error) {
      return refusalOf(error, action)
    }
  }
}
