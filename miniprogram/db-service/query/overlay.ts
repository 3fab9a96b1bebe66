/** Lays writes over a confirmed answer. Nothing is ever rolled back: a write that was refused is just left out. */
import { jsonCopy } from '../values/copy'
import type { Act } from '../writes/activity'
import type { OptimisticWrite } from './types'

export type Optimistic = (draft: never, write: OptimisticWrite) => unknown

export interface Overlay {
  /** `confirmed` with each write's edit, oldest first. It is `confirmed` itself when there is none. */
  lay(confirmed: unknown, acts: readonly Act[]): unknown
  changes(confirmed: unknown, acts: readonly Act[]): boolean
}

/** Whether an answer that was asked for at this moment may lack a write that took effect, or may yet. */
export const isLaidOver = ({ status, isRefused, endedAt = Infinity }: Act, askedAt: number): boolean =>
  status !== 'not-applied' && !isRefused && endedAt > askedAt

/** An arrow function returns its edit's value by accident, so only one of the draft's own kind replaces it. */
function replaces(returned: unknown, draft: unknown): boolean {
  if (Array.isArray(draft)) return Array.isArray(returned)
  if (draft === null) return returned !== undefined && returned !== false
  return typeof returned === typeof draft
}

export function createOverlay(optimistic: Optimistic): Overlay {
  /** The confirmed value as text, since parsing is the quickest way to copy it. */
  let base: { value: unknown; json: string } | undefined
  const logged = new Set<string>()

  function lay(confirmed: unknown, acts: readonly Act[]): unknown {
    if (!acts.length) return confirmed
    if (!base || base.value !== confirmed) base = { value: confirmed, json: JSON.stringify(confirmed) }
    let draft: unknown = JSON.parse(base.json)
    let faulty: Act[] = []
    for (const act of acts) {
      const { id, name, status, data = {} } = act
      try {
        const returned = optimistic(draft as never, { id, name, status, data: jsonCopy(data) })
        if (replaces(returned, draft)) draft = returned
      } catch (error) {
        if (!logged.has(id)) console.error(error)
        logged.add(id)
        faulty = [...faulty, act]
      }
    }
    // An edit that threw may be half made.
    return faulty.length
      ? lay(
          confirmed,
          acts.filter((act) => !faulty.includes(act)),
        )
      : draft
  }

  return {
    lay,
    changes(confirmed, acts) {
      const draft = lay(confirmed, acts)
      return draft !== confirmed && JSON.stringify(draft) !== base!.json
    },
  }
}
