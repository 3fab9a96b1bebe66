/** What one person has learned of their intents, from answers and from the list of pending writes alone. */
import type { DbError, PendingWrite } from '../../miniprogram/db-service/index'
import type { Intent, Order } from './audit'

export type Heard = { order: Order } | { error: DbError }

interface Entry {
  intent: Intent
  quantity: number
  state: PendingWrite['status'] | 'dismissed' | 'told to check'
}

/** No later answer can tell more of an `atMostOnce` handler that threw or died. */
const isBeyondKnowing = (code: string | undefined, isAtMostOnce: boolean) =>
  isAtMostOnce && ['INTERRUPTED', 'FUNCTION_ERROR', 'BUSINESS'].includes(code!)

export function createNotebook(isAtMostOnce: boolean) {
  const intents: Intent[] = []
  const entries = new Map<string, Entry>()
  const statesOf = (intent: Intent) =>
    [...entries.values()].filter((entry) => entry.intent === intent).map(({ state }) => state)

  /** The first word on an intent stands, so that the audit sees one that a later word contradicts. */
  function show(intent: Intent, shown: Intent['shown'][number]): void {
    intent.shown.push(shown)
    const owner = intents.findLast(({ ref }) => ref === shown.order.ref)
    if (owner && owner !== intent) owner.shown.push(shown)
    if (owner) owner.ending ??= 'ordered'
  }

  return {
    intents,

    /** Any write on the list that has not been seen before is the latest intent's. */
    read(list: PendingWrite[]): void {
      for (const { id, status, result, error } of list) {
        const latest = intents.at(-1)!
        const entry = entries.get(id) ?? { intent: latest, quantity: latest.quantity, state: 'sending' }
        const isNews = entry.state !== status
        entries.set(id, entry)
        entry.state = status === 'unknown' && isBeyondKnowing(error?.code, isAtMostOnce) ? 'told to check' : status
        if (isNews) entry.intent.story.push(`listed ${id} ${status} ${error?.code ?? ''}`)
        if (isNews && status === 'applied')
          show(entry.intent, { order: result as Order, as: 'success', quantity: entry.quantity })
      }
    },

    hear(intent: Intent, heard: Heard): void {
      if ('order' in heard) return show(intent, { order: heard.order, as: 'success', quantity: intent.quantity })
      const { code, outcome, result } = heard.error
      intent.errors.push(code)
      // It may be this intent before an edit, or an earlier one that was left.
      if (code === 'CONFLICT') show(intent, { order: result as Order, as: 'conflict' })
      else if (code === 'BUSY') return
      else if (outcome === 'not-applied') intent.ending ??= 'refused'
      else if (isBeyondKnowing(code, isAtMostOnce)) intent.ending ??= 'told to check'
    },

    /** A write that is dismissed while queued is taken back. */
    noteDismissed(id: string): void {
      const entry = entries.get(id)!
      if (entry.state === 'queued') entry.state = 'not-applied'
      if (entry.state === 'unknown') entry.state = 'dismissed'
    },

    entryOf: (id: string) => entries.get(id)!,

    /** Gives each intent its ending. `left` is what is still listed, so the rest have had their last word. */
    close(left: PendingWrite[]): Intent[] {
      const open = left.filter(({ id }) => /queued|sending|unknown/.test(entries.get(id)!.state))
      for (const intent of intents) {
        const states = statesOf(intent)
        if (open.some(({ id }) => entries.get(id)!.intent === intent)) intent.isStillUnknown = true
        else if (states.includes('told to check')) intent.ending ??= 'told to check'
        else if (states.includes('dismissed')) intent.ending ??= 'dismissed'
        // Only a success takes a queued write off the list.
        else if (intent.line && !states.includes('not-applied')) intent.ending ??= 'delivered'
        // An order that has left the list with no answer of its own was replaced by a later call, and never ran.
        else intent.ending ??= isAtMostOnce && states.includes('unknown') ? 'told to check' : 'refused'
      }
      return intents
    },
  }
}
