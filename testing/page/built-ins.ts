const CLASSES = [Object, Function, Array, String, Number, Date, RegExp, Promise, Map, Set]
const BUILT_INS: object[] = [...CLASSES, ...CLASSES.map((type) => type.prototype as object), Math, JSON, console]

type Change = [owner: object, name: string, before: PropertyDescriptor | undefined, after: unknown]

const valueOf = (descriptor: PropertyDescriptor | undefined): unknown =>
  descriptor && Reflect.get(descriptor, descriptor.get ? 'get' : 'value')

/**
 * Apps add to the language's own objects, as with `Date.prototype.format`, and they share those with the test.
 * This takes back what a launch's scripts did to them as they loaded, so that the next launch starts clean.
 */
export function trackBuiltIns() {
  const changes: Change[] = []
  let tracking = false

  function track<Result>(load: () => Result): Result {
    const before = BUILT_INS.map((owner) => Object.getOwnPropertyDescriptors(owner))
    const { defineProperty } = Object
    // By default a defined property can be neither removed nor defined again.
    Object.defineProperty = (owner, name, descriptor) =>
      defineProperty(
        owner,
        name,
        BUILT_INS.includes(owner as object) ? { ...descriptor, configurable: true } : descriptor,
      )
    tracking = true
    try {
      return load()
    } finally {
      tracking = false
      Object.defineProperty = defineProperty
      BUILT_INS.forEach((owner, index) => {
        const earlier = new Map(Object.entries(before[index]!))
        for (const [name, now] of Object.entries(Object.getOwnPropertyDescriptors(owner)))
          if (!Object.is(valueOf(now), valueOf(earlier.get(name))))
            changes.push([owner, name, earlier.get(name), valueOf(now)])
      })
    }
  }

  return {
    during: <Result>(load: () => Result) => (tracking ? load() : track(load)),

    undo(): void {
      for (const [owner, name, before, after] of changes.splice(0).reverse()) {
        // Another phone's launch has changed it since, and still needs it.
        if (valueOf(Object.getOwnPropertyDescriptor(owner, name)) !== after) continue
        if (before) Object.defineProperty(owner, name, before)
        else Reflect.deleteProperty(owner, name)
      }
    },
  }
}
