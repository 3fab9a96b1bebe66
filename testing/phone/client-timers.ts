/** The built client, in this package or as 构建 npm or a person copied it. */
export const CLIENT_FILE = /(db-service|dist[\\/]miniprogram)[\\/]index\.js$/

const ORIGINAL = Symbol.for('wx-db-service/original')

type Timer = ReturnType<typeof setTimeout>

const unwatched = <Call extends object>(call: Call) => (Reflect.get(call, ORIGINAL) as Call | undefined) ?? call
const watched = <Call extends object>(call: Call, apply: ProxyHandler<Call>['apply']) =>
  new Proxy(call, { apply, get: (_, name) => (name === ORIGINAL ? call : Reflect.get(call, name)) })

function callerOf(callee: CallableFunction): string {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is only put back
  const { prepareStackTrace, stackTraceLimit } = Error
  const trace = { stack: '' }
  Object.assign(Error, { stackTraceLimit: 1 })
  Error.prepareStackTrace = (_, [caller]) => caller?.getFileName() ?? ''
  Error.captureStackTrace(trace, callee)
  const file = trace.stack
  Object.assign(Error, { prepareStackTrace, stackTraceLimit })
  return file
}

/**
 * A client that a test has required itself waits on the test's timers, so its retries would outlive the phone and
 * reach the next test's. This notes those timers, and no others, while a phone is installed, and
 * stops at once any that is set as the phone closes.
 */
export function createClientTimers(isClosing: () => boolean) {
  /** Each with the way to stop it, since a test may swap real timers for fake ones. */
  const running = new Map<Timer, (timer: Timer) => void>()
  let unwatch = () => {}

  function watch(): void {
    const [start, stop] = [unwatched(setTimeout), unwatched(clearTimeout)]

    function onStart(_: unknown, self: unknown, args: Parameters<typeof start>): unknown {
      if (!CLIENT_FILE.test(callerOf(onStart))) return Reflect.apply(start, self, args)
      const [run, ms] = args
      const timer = start(() => {
        running.delete(timer)
        run()
      }, ms)
      if (isClosing()) stop(timer)
      else running.set(timer, stop)
      return timer
    }

    function onStop(_: unknown, _self: unknown, [timer]: [Timer]): void {
      running.delete(timer)
      stop(timer)
    }

    const watchers = { setTimeout: watched(start, onStart), clearTimeout: watched(stop, onStop) }
    Object.assign(globalThis, watchers)
    unwatch = () => {
      // Fake timers or another phone may have replaced the globals since.
      if (setTimeout === watchers.setTimeout) Object.assign(globalThis, { setTimeout: start, clearTimeout: stop })
    }
  }

  return {
    watch,
    unwatch: () => unwatch(),
    clear(): void {
      running.forEach((stop, timer) => stop(timer))
      running.clear()
    },
  }
}
