import { createAttempts, type Attempts } from './attempts'
import type { Call } from './call'
import type { Caller } from './caller'
import { copyOf } from './codec'
import type { Context } from './context'
import { notApplied, withOutcome, type Failure } from './errors'
import { createLink, type Link } from './link'
import { createPace } from './pace'
import { remember } from './recent'
import { createTokenTransport } from './token-transport'
import { createTransport } from './transport'
import type { DbEvent, ErrorCode } from './types'

/** One call's sends, and the callers who wait for them. */
interface Flight {
  /** What makes a call identical to this one. Unset when none can be. */
  identity?: string
  /** For a write, its place among its function's writes. For a read, the cache's generation. */
  turn: number
  join(caller: Caller, call: Call): void
}

/** Puts a caller on a flight: an identical one in the air, or a new one. */
export type Board = (caller: Caller, call: Call) => void

export function createFlights(context: Context): Board {
  const { host, cache, tokens, monitor } = context
  /** By lock name, or else by identity. */
  const flights = new Map<string, Flight>()
  const latestWrites = new Map<string, { turn: number }>()
  const links = new Map<string, Link>()
  const routeOf = createPace(host)
  let launched = 0

  function launch(call: Call, slot: string | undefined, identity: string | undefined): Flight {
    const { name, mode, options } = call
    const isWrite = mode !== 'read'
    const number = ++launched
    const startedAt = host.now()
    const callers = new Set<Caller>()
    /** Callers who left with a stale answer: a late one still refreshes their entry. */
    const refreshers: Caller[] = []
    let obstacle: Failure | undefined
    const expire = () => isWrite && cache.expire(options.invalidates)
    const emit = (type: DbEvent['type'], code?: ErrorCode, delay?: number) =>
      monitor.emit({ type, name, attempt: attempts.sends, delay, code, elapsed: host.now() - startedAt })

    const destination = call.isTask ? `#${name}` : call.environment
    const link = remember(links, destination, () => createLink(host))
    const route = routeOf(`${destination}/${name}${call.route}`)
    const transport =
      mode === 'token' ? createTokenTransport(host, call, tokens, route.known) : createTransport(host, call)
    if (isWrite && mode !== 'token') tokens.interrupt(call)
    if (isWrite) latestWrite(call).turn = number
    // At the start too, since the app may be killed before the end.
    expire()

    const attempts: Attempts = createAttempts(host, link, route, transport, {
      returned: expire,
      sent(reason, wait, after) {
        monitor.countSend(name)
        if (reason === 'retry' || reason === 'hedge') emit(reason, after && after.code, Math.round(wait))
      },
      breakerChanged: (isOpen) => emit(isOpen ? 'breaker-open' : 'breaker-close'),
      progress(current) {
        obstacle = current
        for (const caller of callers) caller.progress(obstacle)
      },
      end({ answer, failure, final }) {
        const everyone = [...callers, ...refreshers]
        if (final && callers.size) transport.release()
        // Every copy is made before any caller can change the original.
        const { result } = answer || failure!
        const results = everyone.map((_, index) => (index ? copyOf(result) : result))
        everyone.forEach((caller, index) =>
          answer ? caller.answer(answer, results[index], number) : caller.fail(failure!, results[index]),
        )
      },
      close() {
        if (slot && flights.get(slot) === flight) flights.delete(slot)
      },
    })

    const flight: Flight = {
      identity,
      turn: isWrite ? number : cache.generation,
      join(caller, joining) {
        const isIdle = !callers.size
        callers.add(caller)
        caller.board(attempts, !isIdle || attempts.sends > 0, (stale) => {
          callers.delete(caller)
          if (stale) refreshers.push(caller)
          expire()
          if (!callers.size) attempts.abandon()
        })
        if (isIdle) attempts.start(joining, caller.timeLeft())
        else caller.progress(obstacle)
        if (caller.caresForNetwork) attempts.watch()
      },
    }
    if (slot) flights.set(slot, flight)
    return flight
  }

  const latestWrite = (call: Call) => remember(latestWrites, call.lane, () => ({ turn: 0 }))

  return (caller, call) => {
    const { mode, options, lane } = call
    const { lock, idempotencyKey = '' } = options
    const identity =
      call.identity && lock !== false ? `${lane}${mode}${JSON.stringify(idempotencyKey)}${call.identity}` : undefined
    const slot = lock ? `${call.scope}#${lock}` : identity
    const other = slot && flights.get(slot)

    if (other) {
      if (!identity || other.identity !== identity) return caller.fail(notApplied('BUSY', `lock "${lock}" is held`))
      if (other.turn === (mode === 'read' ? cache.generation : latestWrite(call).turn)) return other.join(caller, call)
      // A, B, A: sharing would drop the second A in silence, and sending might double the first.
      if (mode === false || mode === 'token')
        return caller.fail(withOutcome(notApplied('BUSY', 'the same write is in flight behind another'), 'unknown'))
    }
    launch(call, slot, identity).join(caller, call)
  }
}
