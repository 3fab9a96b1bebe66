/** Which flight a call may join, and which locks are held. */
import { notApplied, unknown, type Failure } from '../errors/failure'
import { ROUTE_FIELDS } from '../protocol/wire'
import { remember } from '../values/collections'
import type { Request } from './call'
import type { Flight } from './flight'
import type { Scope } from './scope'

/** A flight as other calls find it. */
export interface Listing<Shared = unknown> {
  request: Request
  flight: Flight<never>
  /** What its pipeline keeps for callers who join. */
  shared: Shared
  /** False once it has no more to guard, though its sends may be in the air. */
  isHolding?(): boolean
  /** False if an identical call must start afresh in its place. */
  isJoinable?(): boolean
}

export type Finding<Shared> = { join?: Listing<Shared>; busy?: Failure; holder?: Listing }

interface Berths {
  /** By lock name, or else by what makes calls identical. */
  bySlot: Map<string, Listing>
  /** The latest write to each function. */
  latest: Map<string, Listing>
  /** Repeatable writes, whose resends a later write may have to stop. */
  repeatable: Set<Listing>
}

export interface Sharing {
  find<Shared>(request: Request, scope: Scope): Finding<Shared>
  /** Returns what takes the flight off the list. */
  list(listing: Listing, scope: Scope): () => void
  /** Passes flights made with no account to this one. */
  adopt(account: string): void
}

const identityOf = ({ name, isTask, mode, key = '', lock, payload }: Request) =>
  lock !== false && payload ? `${mode}/${key.length}/${key}/${isTask}/${name}/${payload.identity}` : undefined

const laneOf = ({ name, isTask }: Request, { place }: Scope) => `${place}/${isTask}/${name}`

function slotOf(request: Request, { place }: Scope): string | undefined {
  const slot = request.lock ? `#${request.lock}` : identityOf(request)
  return slot && `${place}/${slot}`
}

/** Whether two writes to one function may set the same thing. Only their lock names or their fields can say not. */
function mayOverlap(earlier: Request, later: Request): boolean {
  if (earlier.name !== later.name || later.isTask || (earlier.lock && later.lock && earlier.lock !== later.lock))
    return false
  const [first, second] = [earlier, later].map(({ payload }) =>
    Object.keys(payload?.data ?? {}).filter((field) => !ROUTE_FIELDS.includes(field)),
  ) as [string[], string[]]
  return !first.length || !second.length || first.some((field) => second.includes(field))
}

export function createSharing(): Sharing {
  const byAccount = new Map<string, Berths>()
  const newBerths = (): Berths => ({ bySlot: new Map(), latest: new Map(), repeatable: new Set() })
  const berthsOf = (account: string) => remember(byAccount, account, newBerths)
  const places = new WeakMap<Listing, string>()

  return {
    find<Shared>(request: Request, scope: Scope): Finding<Shared> {
      const { bySlot, latest } = berthsOf(scope.account)
      const other = bySlot.size ? (bySlot.get(slotOf(request, scope)!) as Listing<Shared> | undefined) : undefined
      if (!other || other.isHolding?.() === false) return {}
      const identity = identityOf(request)
      if (!identity || identityOf(other.request) !== identity)
        return { busy: notApplied('BUSY', `the lock ${request.lock} is held`), holder: other }
      const { mode } = request
      if (other.isJoinable?.() === false) return {}
      if (mode === 'read' || latest.get(laneOf(request, scope)) === other) return { join: other }
      // A, B, A: sharing would drop the second A in silence, and sending might double the first.
      return mode === 'repeatable' ? {} : { busy: unknown('BUSY', 'the same write is in flight, behind another') }
    },
    list(listing, scope) {
      const { request } = listing
      const berths = berthsOf(scope.account)
      const slot = slotOf(request, scope)
      const lane = request.mode !== 'read' && laneOf(request, scope)
      if (slot) berths.bySlot.set(slot, listing)
      if (lane) {
        berths.latest.set(lane, listing)
        // The later value must stand, so an earlier one is not sent again.
        for (const earlier of [...berths.repeatable])
          if (places.get(earlier) === scope.place && mayOverlap(earlier.request, request)) earlier.flight.loop.stop()
        places.set(listing, scope.place)
        if (request.mode === 'repeatable' && !request.isTask) berths.repeatable.add(listing)
      }
      return () =>
        byAccount.forEach(({ bySlot, latest, repeatable }) => {
          if (slot && bySlot.get(slot) === listing) bySlot.delete(slot)
          if (lane && latest.get(lane) === listing) latest.delete(lane)
          repeatable.delete(listing)
        })
    },
    adopt(account) {
      const { bySlot, latest, repeatable } = berthsOf('')
      const heir = berthsOf(account)
      bySlot.forEach((listing, slot) => listing.request.mode !== 'read' && heir.bySlot.set(slot, listing))
      latest.forEach((listing, lane) => heir.latest.set(lane, listing))
      repeatable.forEach((listing) => heir.repeatable.add(listing))
      byAccount.delete('')
    },
  }
}
