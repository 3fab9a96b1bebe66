/** The part of `wx-server-sdk` that is used here. Its own typings leave transactions as `any`. */
import type { TransactionCollection, TransactionDb } from './transaction-db'

/** `wx-server-sdk` 3.0.4 or later, after `init()`. */
export interface Cloud {
  database(): object
  getWXContext(): object
}

export interface Query {
  orderBy(field: string, order: 'asc'): Query
  field(fields: object): Query
  limit(count: number): Query
  get(): Promise<{ data: unknown[] }>
  update(options: { data: object }): Promise<{ stats: { updated: number } }>
  remove(): Promise<{ stats: { removed: number } }>
}

export interface SdkTransaction extends Pick<TransactionDb, 'collection'> {
  commit(): Promise<unknown>
  rollback(): Promise<unknown>
}

export interface Database extends Omit<TransactionDb, 'collection' | 'command'> {
  command: { gt(value: string): { and(other: object): object } } & TransactionDb['command']
  collection(name: string): TransactionCollection & { where(condition: object): Query }
  createCollection(name: string): Promise<unknown>
  startTransaction(): Promise<SdkTransaction>
}

export const openDatabase = (cloud: Cloud): Database => cloud.database() as Database
