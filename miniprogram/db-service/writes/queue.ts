/** Token writes that may go later: one queue for all clients, with a line for each account. */
import { refuse } from '../errors/db-error'
import type { Host } from '../host/host'
import { remember } from '../values/collections'
import type { Book } from './book'
import type { Courier } from './courier'
import { recordOf, type Draft } from './draft'
import { MAX_WRITES } from './ledger'
import { createLine, type Line } from './queue-line'
import { belongsTo, type Owner, type Queued, type WriteRecord } from './record'

export interface Queue {
  /** Throws, with nothing queued, unless all of the write is in storage. */
  enqueue(courier: Courier, draft: Draft, expiresIn: number): void
  /** Lets a client send its account's writes. Call it again when its settings have changed. */
  serve(courier: Courier): void
  /** A client's `ready` has given it its environment or cloud, so its unsent writes go there. */
  move(courier: Courier, from: Owner, env: string | undefined): void
  /** One of a client's calls has got through. */
  nudge(courier: Courier): void
}

export function createQueue(host: Host, book: Book): Queue {
  const { ledger } = book
  const couriers = new Set<Courier>()
  const lines = new Map<string, Line>()
  const senders = new WeakMap<WriteRecord, Courier>()
  const keyOf = ({ home, account }: Owner) => `${home}\n${account}`

  /** The client that queued it, or after a relaunch the one most like it. */
  function courierFor(write: Queued): Courier | undefined {
    const able = [...couriers].filter((courier) => belongsTo(write, courier.owner()))
    return (
      able.find((courier) => courier === senders.get(write)) ??
      able.find((courier) => courier.isDefault === write.queue.isOfDefaultClient) ??
      able[0]
    )
  }

  function start({ home, account }: Owner): void {
    const owner = { home, account }
    if (ledger.loaded().size) remember(lines, keyOf(owner), () => createLine(host, book, owner, courierFor)).start()
  }

  const review = () => lines.forEach((line) => line.review())
  ledger.listen(review)
  ledger.onLoad(() => couriers.forEach((courier) => start(courier.owner())))

  return {
    enqueue(courier, draft, expiresIn) {
      if (draft.payload.hasMarker) refuse('queued data must not hold CloudID or CDN, which storage cannot keep')
      const isFull = ledger.all().size >= MAX_WRITES && ![...ledger.all().values()].some((write) => write.dismissedAt)
      if (isFull) refuse(`${MAX_WRITES} writes are pending, which is the limit`, 'TOO_LARGE')
      const queue = {
        expiresAt: host.now() + expiresIn,
        wasSent: false,
        strikes: 0,
        isOfDefaultClient: courier.isDefault,
      }
      const write = recordOf(host, draft, { status: 'queued', queue })
      senders.set(write, courier)
      if (!ledger.change(() => ledger.add(write, true)))
        refuse('the write cannot be stored: storage is full or broken, or it is over 256 KB', 'TOO_LARGE')
      start(draft)
    },
    serve(courier) {
      couriers.add(courier)
      // A line whose account has signed out finds no courier, and stops.
      review()
      start(courier.owner())
    },
    move(courier, from, env) {
      const isOwn = (write: WriteRecord) =>
        write.queue?.isOfDefaultClient === courier.isDefault && (senders.get(write) ?? courier) === courier
      const unsent = [...ledger.all().values()].filter(
        (write) => belongsTo(write, from) && isOwn(write) && !write.queue!.wasSent,
      )
      ledger.change(() => unsent.forEach((write) => ledger.update(write, { home: courier.owner().home, env })))
    },
    nudge: (courier) => lines.size && lines.get(keyOf(courier.owner()))?.nudge(),
  }
}
