/** One person with one phone: impatient, on a bad network, and believing only what the app says. */
import type { DbError } from '../../miniprogram/db-service/index'
import { dice } from '../bench/model/random'
import { createIntent, type Intent, type Order } from './audit'
import { drawFault } from './weather'
import { launch, type World } from './world'

export interface Plan {
  /** The function to call. */
  contender: string
  seed: string
  items: number
  tally: (what: string) => void
}

const CHANCES = {
  repeatPurchase: 0.1,
  extraTaps: 0.3,
  relaunch: 0.08,
  tunnel: 0.04,
  deadSpot: 0.05,
  // After an unknown outcome:
  edit: 0.2,
  longAbsence: 0.1,
  giveUp: 0.1,
}
/** Longer than the ten minutes in which the client takes a second press for a plain retry. */
const LONG_ABSENCE = 15 * 60_000
const MAX_TRIES = 6

type Heard = { order: Order } | { error: DbError } | 'relaunched'

export async function shop(world: World, openid: string, count: number, plan: Plan): Promise<Intent[]> {
  const { contender, seed } = plan
  const phone = world.phone(openid)
  const person = dice(seed, openid)
  const lock = person.chance(0.5) ? 'checkout' : undefined
  const realmSeed = person.seed()
  let client = launch(phone, realmSeed)
  const intents: Intent[] = []
  const tell = (what: string) =>
    void intents.at(-1)!.story.push(`${new Date(phone.now()).toISOString().slice(11, 23)} ${what}`)
  const tally = (what: string) => {
    plan.tally(what)
    tell(what)
  }

  /** One go at the button, and what the person then sees. Several taps give several answers. */
  async function press(data: object, luck: typeof person): Promise<Heard[]> {
    const tap = (): Promise<Heard> =>
      client.dbRequest(contender, data, { idempotent: 'token', lock }).then(
        ({ result }) => ({ order: result as Order }),
        (error: DbError) => ({ error }),
      )
    const network = dice(luck.seed())
    // In a dead spot nothing gets through one way for the whole call, so it ends with its outcome unknown.
    const dead = luck.chance(CHANCES.deadSpot) && (luck.chance(0.5) ? 'lose-request' : 'lose-reply')
    if (dead) tally('dead spot')
    phone.faults = (send) => {
      tell(`send ${JSON.stringify(send.data)}`)
      return dead || drawFault(network, tally)
    }

    const first = tap()
    const taps = [first]
    /** Whether the page is still waiting after a while. */
    const waiting = async (ms: number) => (await Promise.race([first, world.sleep(luck.gap(ms))])) === undefined

    while (luck.chance(CHANCES.extraTaps) && (await waiting(100))) {
      tally('repeated tap')
      taps.push(tap())
    }
    if (luck.chance(CHANCES.tunnel) && (await waiting(100))) {
      tally('tunnel')
      phone.setOnline(false)
      await world.sleep(luck.gap(10_000))
      phone.setOnline(true)
    }
    if (luck.chance(CHANCES.relaunch) && (await waiting(100))) {
      tally('relaunch')
      phone.relaunch()
      client = launch(phone, realmSeed)
      return ['relaunched']
    }
    return Promise.all(taps)
  }

  /** Presses until there is a final answer. It never presses after one: that would be a new purchase. */
  async function pursue(intent: Intent, luck: typeof person): Promise<void> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const { ref, item, quantity } = intent
      for (const heard of await press({ ref, item, quantity }, luck)) {
        tell(`heard ${JSON.stringify(heard)}`)
        note(intent, heard, contender)
      }
      if (intent.ending || luck.chance(CHANCES.giveUp)) return
      await world.sleep(luck.chance(CHANCES.longAbsence) ? LONG_ABSENCE : luck.gap(5000))
      // Only a lock name makes edited data the same intent.
      if (lock && luck.chance(CHANCES.edit)) intent.quantity = (quantity % 3) + 1
    }
  }

  for (let n = 0; n < count; n++) {
    const luck = dice(seed, openid, n)
    phone.sends.length = 0
    await world.sleep(luck.gap(10_000))
    const last = intents.at(-1)
    const drawn = {
      ref: `${openid}/${n}`,
      item: `item-${Math.floor(luck.uniform() * plan.items)}`,
      quantity: 1 + (n % 3),
    }
    // A deliberate second purchase has exactly the data of the first.
    const { ref, item, quantity } = luck.chance(CHANCES.repeatPurchase) && last?.ending === 'ordered' ? last : drawn
    const intent = createIntent({ ref, item, quantity, openid })
    intents.push(intent)
    await pursue(intent, luck)
  }
  return intents
}

function note(intent: Intent, heard: Heard, contender: string): void {
  if (heard === 'relaunched') return
  if ('order' in heard) {
    intent.shown.push({ order: heard.order, as: 'success', quantity: intent.quantity })
    intent.ending = 'ordered'
    return
  }
  const { code, outcome, result } = heard.error
  intent.errors.push(code)
  if (code === 'CONFLICT') {
    // It may be this intent before an edit, or an earlier one that was given up.
    intent.shown.push({ order: result as Order, as: 'conflict' })
    if ((result as Order).ref === intent.ref) intent.ending = 'ordered'
  } else if (code === 'BUSY') return
  else if (outcome === 'not-applied') intent.ending = 'refused'
  else if (code === 'INTERRUPTED' || (contender === 'atMostOnce' && ['FUNCTION_ERROR', 'BUSINESS'].includes(code)))
    intent.ending = 'told to check'
}
