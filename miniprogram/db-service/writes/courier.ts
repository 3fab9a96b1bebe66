import type { Failure } from '../errors/failure'
import type { Question, Ticket } from '../protocol/wire'
import type { FinalReply } from '../transport/send'
import type { Reader } from './book'
import type { Owner, WriteRecord } from './record'

/** One exchange with the server half about a stored write. */
export interface Errand {
  kind: 'queued' | 'question'
  write: WriteRecord
  /** A person is waiting, so it is retried and hedged. Otherwise it is sent once. */
  isAwaited?: boolean
  /** Called once `ready` has passed. It gives what is to be sent, or nothing to call the errand off. */
  start(): Ticket | Question | undefined
  /** Takes the final reply, also one that comes after the errand has failed. Returns the failure that it means, if any. */
  onReply(reply: FinalReply): Failure | void
}

/** A client, as the queue and settling need it. */
export interface Courier {
  readonly isDefault: boolean
  owner(): Owner
  reader(): Reader
  /** Rejects with a `DbError`. */
  run(errand: Errand): Promise<unknown>
}
