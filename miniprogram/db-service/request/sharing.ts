/** Which flight a call may join, and which locks are held. */
import { notApplied, unknown, type Failure } from '../errors/failure'
import { ROUTE_FIELDS } from '../protocol/wire'
import { soon } from '../values/callbacks'
import type { Request } from './call'
import type { Flight } from './flight'
import type { Scope } from './scope'

/** What a pipeline says of a flight that other calls may find. */
export interface Terms<Shared> {
  /** What it keeps for callers who join. */
  shared: Shared
  /** False once it has no more to guard, though its sends may be in the air. */
  isHolding?(): boolean
  /** False if an identical call must start afresh in its place. */
  isJoinable?(): boolean
}

export interface Listing<Shared = unknown> extends Terms<Shared> {
  request: Request
  flight: Flight<never>
}

/** With neither `join` nor `busy`, the call makes a flight of its own. `holder` has the lock that it wants. */
export interface Finding<Shared> {
  join?: Listing<Shared>
  busy?: Failure
  holder?: Listing
}

export interface Sharing {
  find<Shared>(request: Request, scope: Scope): Finding<Shared>
  /** Returns what takes the flight off the list. */
  list(listing: Listing, scope: Scope): () => void
  /** Passes the writes that were made with no account to this one. */
  adopt(account: string): void
}

interface Berth {
  listing: Listing
  account: string
  place: string
  /** Where calls look for it. */
  slot?: string
  /** Another write to its function has begun since. */
  isOvertaken?: boolean
}

/** The writes in flight of all clients, since one client's can undo another's. */
export type WritesOut = Set<Berth>

/** What makes calls identical. A call that never shares has none. */
const identityOf = ({ name, isTask, mode, key = '', lock, payload }: Request) =>
  lock !== false && payload ? `${mode}/${key.length}/${key}/${isTask}/${name}/${payload.identity}` : undefined

function slotOf(request: Request, account: string, place: string): string | undefined {
  const what = request.lock ? `#${request.lock}` : identityOf(request)
  return what && `${account}\n${place}\n${what}`
}

const fieldsOf = ({ payload }: Request) => Object.keys(payload?.data ?? {}).filter((key) => !ROUTE_FIELDS.includes(key))

/** Whether two writes to one function may set the same thing. Only their lock names or their fields can say not. */
function mayOverlap(earlier: Request, later: Request): boolean {
  if (earlier.lock && later.lock && earlier.lock !== later.lock) return false
  const [first, second] = [fieldsOf(earlier), fieldsOf(later)]
  return !first.length || !second.length || first.some((field) => second.includes(field))
}

export function createSharing(writesOut: WritesOut): Sharing {
  const bySlot = new Map<string | undefined, Berth>()
  const writes = new Set<Berth>()

  function occupy(berth: Berth): void {
    berth.slot = slotOf(berth.listing.request, berth.account, berth.place)
    if (berth.slot) bySlot.set(berth.slot, berth)
  }

  const vacate = (berth: Berth) => bySlot.get(berth.slot) === berth && bySlot.delete(berth.slot)

  function overtake(earlier: Berth, later: Berth): void {
    const { request, flight } = earlier.listing
    const next = later.listing.request
    const isSameOwner = earlier.account === later.account && earlier.place === later.place
    if (!isSameOwner || request.name !== next.name || request.isTask !== next.isTask) return
    earlier.isOvertaken = true
    // The later value must stand, so the earlier one is not sent again. Its callers' code runs once that has left.
    if (request.mode === 'repeatable' && !request.isTask && mayOverlap(request, next))
      void soon(() => flight.loop.stop())
  }

  return {
    find<Shared>(request: Request, { account, place }: Scope): Finding<Shared> {
      const berth = bySlot.size ? bySlot.get(slotOf(request, account, place)) : undefined
      if (!berth || berth.listing.isHolding?.() === false) return {}
      const other = berth.listing as Listing<Shared>
      const identity = identityOf(request)
      if (!identity || identityOf(other.request) !== identity)
        return { busy: notApplied('BUSY', `the lock ${request.lock} is held`), holder: other }
      if (other.isJoinable?.() === false) return {}
      if (!berth.isOvertaken) return { join: other }
      // A, B, A: sharing would drop the second A in silence, and sending might double the first.
      return request.mode === 'repeatable' ? {} : { busy: unknown('BUSY', 'it is in flight, behind another write') }
    },
    list(listing, { account, place }) {
      const berth: Berth = { listing, account, place }
      occupy(berth)
      if (listing.request.mode !== 'read') {
        for (const earlier of [...writesOut]) overtake(earlier, berth)
        writesOut.add(berth)
        writes.add(berth)
      }
      return () => {
        vacate(berth)
        writesOut.delete(berth)
        writes.delete(berth)
      }
    },
    adopt(account) {
      for (const berth of writes) {
        if (berth.account) continue
        berth.account = account
        if (vacate(berth)) occupy(berth)
      }
    },
  }
}
