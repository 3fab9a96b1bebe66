/** A followed read: it pages, polls, shows writes at once, and refreshes when it may be out of date. */
import type { CacheEvent, CacheStore } from '../cache/store'
import { messageFor } from '../errors/messages'
import type { Host } from '../host/host'
import type { Answers } from '../request/answers'
import { BOOLEAN, check, checkName, DURATION, FUNCTION, REQUEST_RULES, shape, type Rules } from '../request/options'
import type { Requester } from '../request/requester'
import type { Settings, SettingsChange } from '../request/settings'
import { capture } from '../transport/payload'
import { safely, soon } from '../values/callbacks'
import { isFunction } from '../values/guards'
import type { Act } from '../writes/activity'
import type { AutoSettler } from '../writes/auto-settle'
import type { Book } from '../writes/book'
import { belongsTo } from '../writes/record'
import { createFetch, type Asker } from './fetch'
import { toPage } from './page'
import { createPager, NOTHING_YET } from './pager'
import { createPoller } from './poller'
import type { AnyLoadOptions, LoadState } from './types'
import { createView } from './view'

const LOAD_RULES: Rules = {
  ...REQUEST_RULES,
  paging: shape({ items: FUNCTION, next: FUNCTION, prefetch: BOOLEAN }, 'items', 'next'),
  select: FUNCTION,
  optimistic: FUNCTION,
  poll: shape({ every: DURATION, until: FUNCTION }, 'every'),
}

export interface QueryTools {
  host: Host
  cache: CacheStore
  book: Book
  settings: Settings
  requester: Requester
  answers: Answers
  autoSettler: AutoSettler
}

/** Each promise resolves at the first answer or failure that follows, or when the query stops. None rejects. */
export interface Query {
  state: () => LoadState
  start(isVisible: boolean): Promise<void>
  reload(): Promise<void>
  more(): Promise<void>
  /** While it is hidden, refreshes and polls wait. */
  setVisible(isVisible: boolean): void
  stop(): void
}

/** Throws `INVALID` or `TOO_LARGE`. `onChange` says that `state()` may have changed. */
export function createQuery(
  tools: QueryTools,
  name: unknown,
  given: unknown,
  givenOptions: unknown,
  onChange: () => void,
): Query {
  const { host, cache, book, settings, answers } = tools
  checkName(name)
  const options = check<AnyLoadOptions>(givenOptions, LOAD_RULES)
  const data = isFunction(given) ? given : capture(host, given).data
  const acts = () => [...book.activity.acts.values()].filter((act) => belongsTo(act, settings.scope()))
  const view = createView(options, acts)
  const fetchPage = createFetch(tools.requester, settings, name, options)
  const pager = createPager(host, fetchPage, data, !!options.paging?.prefetch, { onChange, onEnd })
  const poller = options.poll && createPoller(host, options.poll, () => markDue('timer'))
  let waiting: (() => void)[] = []
  let stops: (() => void)[] = []
  let isVisible = true
  /** Nobody is signed in, or the query has stopped, so it makes no read unasked. */
  let isAsleep = false
  /** The latest reason to read again. A read that began after it has answered to it. */
  let due: { moment: number; asker: Asker } = { moment: 0, asker: 'library' }

  const ending = () => new Promise<void>((resolve) => waiting.push(resolve))

  function release(): void {
    for (const resolve of waiting) resolve()
    waiting = []
  }

  function markDue(asker: Asker): void {
    due = { moment: host.moment(), asker }
    review()
  }

  /** Refreshes if that is due. Later, so that writes that end together cost one read. */
  function review(): void {
    void soon(() => {
      if (isAsleep || !isVisible || pager.isBusy()) return
      if (due.moment > pager.triedAt) pager.refresh(due.asker)
      else if (view.isBehind(pager.confirmed, pager.triedAt)) pager.refresh('library')
    })
  }

  function onEnd(): void {
    const { confirmed } = pager
    release()
    poller?.plan(confirmed)
    if (confirmed.error || confirmed.more === 'error') host.network.watch(onNetwork)
    else host.network.unwatch(onNetwork)
    review()
  }

  function onNetwork(resumed: boolean): void {
    if (!resumed || pager.isBusy()) return
    if (pager.confirmed.error) pager.refresh('timer')
    else pager.more()
  }

  function onAct(act: Act): void {
    if (!belongsTo(act, settings.scope())) return
    if (options.optimistic) onChange()
    if (act.endedAt && act.invalidates?.includes(name as string) && act.endedAt > pager.triedAt) markDue('library')
    else if (act.endedAt && options.optimistic) review()
  }

  function onCache(event: CacheEvent): void {
    if (event.type === 'invalidate') return void ((event.name || name) === name && markDue('library'))
    const { pages, error } = pager.confirmed
    const { stamp, packed } = event
    const isSetByApp = stamp.rank !== stamp.askedAt
    // Its own reads come by way of the pager.
    if (isAsleep || (pager.isBusy() && !isSetByApp)) return
    const asked = pages.length ? pages.map((page) => page.data) : [data]
    const index = asked.findIndex((pageData) => answers.isFor(event, name as string, pageData, options))
    if (index < 0 || stamp.rank <= (pages[index]?.stamp.rank ?? 0)) return
    // One fresh page among older ones could leave a gap, since rows move from page to page.
    if (!packed || (pages.length > 1 && !isSetByApp)) return void (error && !index && markDue('library'))
    const { result, failure } = answers.open(packed, options)
    const answer = { data: asked[index], stamp, result, isFirst: !index }
    const page = !failure && safely(() => toPage(options, answer), undefined)
    if (page) pager.replace(index, page)
  }

  function rest(): void {
    isAsleep = true
    pager.cancel()
    poller?.stop()
    host.network.unwatch(onNetwork)
  }

  function clear(): void {
    pager.confirmed = { ...NOTHING_YET, message: messageFor('loading', settings.values.messages) }
    onChange()
  }

  function wake(asker: Asker): void {
    isAsleep = false
    pager.load(asker)
  }

  /** One account's rows are neither kept for another nor joined by another's. */
  function onSettings({ before, after }: SettingsChange): void {
    if (belongsTo(before, after)) return
    rest()
    clear()
    if (before.account && !after.account) release()
    // Later, since `ready` may be what is changing the settings.
    else void soon(() => isAsleep && stops.length && belongsTo(after, settings.scope()) && wake('app'))
  }

  return {
    state: () => view.stateOf(pager.confirmed),
    start(visible) {
      isVisible = visible
      const ended = ending()
      stops = [settings.listenFirst(onSettings), cache.listen(onCache), book.activity.listen(onAct)]
      if (options.optimistic) {
        book.ledger.all()
        stops.push(tools.autoSettler.hold())
      }
      clear()
      wake('app')
      return ended
    },
    reload() {
      const ended = ending()
      wake('person')
      return ended
    },
    more() {
      const ended = ending()
      if (!pager.more() && !pager.isBusy()) release()
      return ended
    },
    setVisible(visible) {
      isVisible = visible
      if (visible && isAsleep) wake('app')
      else review()
    },
    stop() {
      rest()
      for (const stop of stops) stop()
      stops = []
      release()
    },
  }
}
