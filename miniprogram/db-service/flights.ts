import { launch, type Flight } from './attempts'
import type { Call } from './call'
import type { Caller } from './caller'
import type { Context } from './context'
import { notApplied, unknown } from './errors'
import { inherits } from './tokens'

/** A flight as other calls find it. */
export type Listing = [
  flight: Flight,
  /** What makes a call identical to it. */
  identity: string | false | undefined,
  /** The cache's generation when it began. */
  generation: number,
  /** Its lane, unless it inherited a token. */
  newIn: string | false,
]

/** Puts a caller on an identical flight in the air, or on a new one, unless a lock or an order of writes forbids it. */
export function findFlight(context: Context, call: Call, caller: Caller): void {
  const { flights, answers } = context
  const { lane, mode, lock, isWrite } = call
  const identity =
    lock !== false && call.identity && JSON.stringify([mode, call.ownToken, call.instance]) + lane + call.identity
  const slot = lock ? `${call.scope}#${lock}` : identity
  const isInherited = inherits(context, call)
  const other = slot && flights.get(slot)

  if (other) {
    // If the holder drew this intent's token, only the holder's data has gone out under it.
    if (!identity || other[1] !== identity)
      return caller.reject((isInherited && other[3] !== lane ? unknown : notApplied)('BUSY', lock as string))
    if (isWrite ? flights.get(lane) === other : other[2] === answers.generation) return caller.enter(other[0])
    // A, B, A: sharing would drop the second A in silence, and sending might double the first.
    if (!mode || mode === 'token') return caller.reject(unknown('BUSY'))
  }

  const keys = [slot, isWrite && lane] as string[]
  const unlist = () => keys.forEach((key) => flights.get(key) === listing && flights.delete(key))
  const listing: Listing = [
    launch(context, call, isInherited, unlist),
    identity,
    answers.generation,
    !isInherited && lane,
  ]
  keys.forEach((key) => key && flights.set(key, listing))
  caller.enter(listing[0])
}
