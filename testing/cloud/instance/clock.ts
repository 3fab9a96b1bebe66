const RealDate = Date
const realNow = Date.now
let offset = 0

const now = () => realNow() + offset

const ShiftedDate = new Proxy(RealDate, {
  construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [now()], subclass) as Date,
  apply: () => new RealDate(now()).toString(),
})

/** Sets `Date` to the cloud's time, from which it runs on, so that it agrees with server dates. Timers stay real. */
export function setTime(time: number): void {
  offset = Math.round(time) - realNow()
  RealDate.now = now
  globalThis.Date = RealDate.prototype.constructor = ShiftedDate
}
