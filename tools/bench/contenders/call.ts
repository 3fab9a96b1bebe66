export const callFunction = (name: string, data: object) =>
  wx.cloud.callFunction({ name, data }).then(({ result }) => result)

/** The race that apps write around a call, since the platform has no timeout. */
export function callWithin(ms: number, name: string, data: object): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('timed out')), ms)
    void callFunction(name, data)
      .then(resolve, reject)
      .then(() => clearTimeout(timer))
  })
}
