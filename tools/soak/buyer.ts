/** One person with one phone: impatient, on a bad network, and believing only what the app says. */
import type { DbError, PendingWrite } from '../../miniprogram/db-service/index'
import { dice, type Dice } from '../bench/model/random'
import { createIntent, type Intent, type Order } from './audit'
import { ACCOUNTS, createDevice } from './device'
import { createNotebook, type Heard } from './notebook'
import { drawFault } from './weather'
import type { World } from './world'

export interface Plan {
  /** The function to call. */
  name: string
  actions?: string[]
  seed: string
  /** Waits for the next wish to come. */
  draw(luck: Dice): Promise<{ item: string; quantity: number }>
  isEditable: boolean
  tally: (what: string) => void
}

const CHANCES = {
  // Of each phone:
  lockName: 0.5,
  watching: 0.5,
  // Of each intent:
  otherAccount: 0.05,
  repeatPurchase: 0.1,
  queueing: 0.12,
  tidying: 0.3,
  extraTaps: 0.3,
  deadSpot: 0.05,
  // Of each queued write:
  another: 0.65,
  shortExpiry: 0.1,
  takeBack: 0.1,
  // After an unknown outcome:
  ask: 0.35,
  dismiss: 0.1,
  moveOn: 0.15,
  edit: 0.2,
  longAbsence: 0.1,
}
/** Longer than the ten minutes in which the client takes a second press for a plain retry. */
const LONG_ABSENCE = 15 * 60_000
const MAX_TRIES = 6
/** How long the app stays open for each account once the network is back. */
const LAST_LOOK = 30 * 60_000

export async function shop(world: World, openid: string, count: number, plan: Plan): Promise<Intent[]> {
  const { name, actions, seed } = plan
  const person = dice(seed, openid)
  const lock = person.chance(CHANCES.lockName) ? 'checkout' : undefined
  const action = actions?.[Math.floor(person.uniform() * actions.length)]
  let isWatching = person.chance(CHANCES.watching)
  const notebook = createNotebook(name === 'atMostOnce')
  const { intents } = notebook
  const device = createDevice(world, openid, person.seed(), () => {
    if (isWatching) device.client.watchWrites((list) => notebook.read(list))
  })
  const { phone } = device

  const tell = (what: string) => void intents.at(-1)?.story.push(`${new Date(phone.now()).toISOString()} ${what}`)
  const tally = (what: string) => (plan.tally(what), tell(what))
  const dataOf = ({ ref, item, quantity }: Intent) => ({ action, ref, item, quantity })

  function look(): PendingWrite[] {
    const list = device.client.pendingWrites()
    notebook.read(list)
    return list
  }

  function dismiss({ id, status }: PendingWrite): void {
    if (!device.client.dismissWrite(id)) return
    notebook.noteDismissed(id)
    tally(`dismissed while ${status}`)
  }

  function setWeather(luck: Dice): void {
    const network = dice(luck.seed())
    // In a dead spot nothing gets through one way, so a call ends with its outcome unknown.
    const dead = luck.chance(CHANCES.deadSpot) && (luck.chance(0.5) ? 'lose-request' : 'lose-reply')
    if (dead) tally('dead spot')
    phone.faults = (send) => {
      tell(`send ${JSON.stringify(send.data)}`)
      return dead || drawFault(network, tally)
    }
  }

  /** Lets mishaps come while `isWaiting`. Returns whether the page has outlived them. */
  async function survive(luck: Dice, isWaiting: () => Promise<boolean>): Promise<boolean> {
    const { client } = device
    for (const [what, [chance, happen]] of Object.entries(device.mishaps)) {
      if (!luck.chance(chance) || !(await isWaiting())) continue
      tally(what)
      await happen(luck)
    }
    return device.client === client
  }

  /** One go at the button. Several taps give several answers. */
  async function press(intent: Intent, luck?: Dice): Promise<void> {
    function tap(): Promise<true> {
      const call = device.client.dbRequest(name, dataOf(intent), { idempotent: 'token', lock })
      look()
      const hear = (heard: Heard) => (
        tell(`heard ${JSON.stringify(heard)}`),
        notebook.hear(intent, heard),
        true as const
      )
      return call.then(
        ({ result }) => hear({ order: result as Order }),
        (error: DbError) => hear({ error }),
      )
    }
    if (!luck) return void (await tap())
    setWeather(luck)
    const taps = [tap()]
    const isWaiting = async () => !(await Promise.race([taps[0], world.sleep(luck.gap(100))]))
    while (luck.chance(CHANCES.extraTaps) && (await isWaiting())) {
      tally('repeated tap')
      taps.push(tap())
    }
    if (await survive(luck, isWaiting)) await Promise.all(taps)
  }

  /** Presses until there is a final answer. It never presses after one: that would be a new purchase. */
  async function pursue(intent: Intent, luck: Dice): Promise<void> {
    const own = () => look().filter(({ id }) => notebook.entryOf(id).intent === intent)
    for (let tries = 0; tries < MAX_TRIES && !intent.ending; tries++) {
      await press(intent, luck)
      if (intent.ending) return
      await world.sleep(luck.chance(CHANCES.longAbsence) ? LONG_ABSENCE : luck.gap(5000))
      if (luck.chance(CHANCES.ask)) {
        setWeather(luck)
        for (const { id } of own()) await device.client.settleWrite(id).then(() => tally('settled on request'), tell)
      }
      if (luck.chance(CHANCES.dismiss)) own().forEach(dismiss)
      if (own().some(({ id }) => notebook.entryOf(id).state === 'told to check') || luck.chance(CHANCES.moveOn)) return
      // Only a lock name makes edited data the same intent.
      if (lock && plan.isEditable && luck.chance(CHANCES.edit)) intent.quantity = (intent.quantity % 3) + 1
    }
  }

  async function begin(luck: Dice, line?: string): Promise<Intent> {
    const wish = await plan.draw(luck)
    const intent = createIntent({ ref: `${openid}/${intents.length}`, openid, ...wish }, line)
    intents.push(intent)
    return intent
  }

  /** Queues a few purchases, half of the time with no network, and leaves them to the queue. */
  async function queueSome(luck: Dice): Promise<void> {
    const isOffline = luck.chance(0.5)
    setWeather(luck)
    if (isOffline) phone.setOnline(false)
    do {
      const intent = await begin(luck, `${openid}/${device.account}`)
      const expiresIn = luck.chance(CHANCES.shortExpiry) ? 20_000 : undefined
      await device.client.dbEnqueue(name, dataOf(intent), { expiresIn }).then(
        ({ id }) => {
          const write = look().find((listed) => listed.id === id)
          tally('queued')
          if (write?.status === 'queued' && luck.chance(CHANCES.takeBack)) dismiss(write)
        },
        (error: DbError) => notebook.hear(intent, { error }),
      )
    } while (intents.length < count && luck.chance(CHANCES.another))
    if (isOffline) phone.setOnline(true)
    await survive(luck, () => world.sleep(luck.gap(100)).then(() => true))
  }

  /** The network is back for good. Each account opens the app, and waits for its list to come to rest. */
  async function lookLast(): Promise<PendingWrite[]> {
    const isOpen = ({ status, error }: PendingWrite) => /queued|sending|unknown/.test(status) && !error
    const left: PendingWrite[] = []
    phone.faults = undefined
    isWatching = true
    for (const account of ACCOUNTS) {
      await device.relaunch()
      device.signIn(account)
      for (let waited = 0; waited < LAST_LOOK && look().some(isOpen); waited += 10_000) await world.sleep(10_000)
      // With no receipt, a write that the clock has left dated in the future ends only by being sent again.
      for (const { id } of look().filter(({ status, error }) => status === 'unknown' && error?.code === 'TIMEOUT')) {
        const { intent, quantity } = notebook.entryOf(id)
        if (intent.line || intent.ending) continue
        tally('pressed again after a clock jump')
        await press(Object.assign(intent, { quantity }))
      }
      left.push(...look())
    }
    phone.relaunch()
    return left
  }

  await device.relaunch()
  for (let round = 0; intents.length < count; round++) {
    const luck = dice(seed, openid, round)
    const last = intents.at(-1)
    phone.sends.length = 0
    await world.sleep(luck.gap(10_000))
    const hasEnded = ({ status }: PendingWrite) => /applied/.test(status)
    const isRepeat = luck.chance(CHANCES.repeatPurchase) && last?.ending === 'ordered' && !last.line
    // Until an order has been acknowledged, the same call would only be told of it.
    if (isRepeat || luck.chance(CHANCES.tidying)) look().filter(hasEnded).forEach(dismiss)
    if (isRepeat) {
      // A deliberate second purchase has exactly the data of the first.
      const { ref, item, quantity } = last
      intents.push(createIntent({ ref, item, quantity, openid }))
      await pursue(intents.at(-1)!, luck)
      continue
    }
    if (luck.chance(CHANCES.otherAccount)) device.signIn(ACCOUNTS.find((other) => other !== device.account)!)
    if (luck.chance(CHANCES.queueing)) await queueSome(luck)
    else await pursue(await begin(luck), luck)
  }
  return notebook.close(await lookLast())
}
