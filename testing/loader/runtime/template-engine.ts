import { template, type DataChange, type Element, type templateEngine } from 'glass-easel'

/** Far more rounds than any settling takes. */
const MOST_ROUNDS = 100

type Setter = (element: Element, ...args: unknown[]) => void

const attributes = new WeakMap<object, Record<string, unknown>>()

/** What the template gave an element, by the names that it wrote. */
export const attributesOf = (element: Element) => attributes.get(element) ?? {}

/** What a compiled template calls to build its elements. */
const wrapperOf = (instance: templateEngine.TemplateInstance) =>
  (instance as unknown as { procGenWrapper: Record<string, Setter> }).procGenWrapper

/** glass-easel keeps only what it has a use for, and converts it. A test asks for what was written. */
function recordAttributes(instance: templateEngine.TemplateInstance): void {
  const setters = wrapperOf(instance)
  const dashed = (name: unknown) => String(name).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
  // The keys are glass-easel's names for its setters: any attribute, `data-`, class, id and style.
  const entries: Record<string, (...args: unknown[]) => object> = {
    r: (name, value) => ({ [name as string]: value }),
    d: (name, value) => ({ [`data-${dashed(name)}`]: value }),
    c: (value) => ({ class: value }),
    i: (value) => ({ id: value }),
    y: (value) => ({ style: value }),
  }
  for (const [key, entry] of Object.entries(entries)) {
    const set = setters[key]!
    setters[key] = (element, ...args) => {
      attributes.set(element, Object.assign(attributesOf(element), entry(...args)))
      set(element, ...args)
    }
  }
}

/** A child's observer or `attached` may make its parent call `setData` in mid-paint, which would disorder the tree. */
function paintInTurn(instance: templateEngine.TemplateInstance, name: string): void {
  const [create, update] = [instance.initValues.bind(instance), instance.updateValues.bind(instance)]
  let waiting: DataChange[] | undefined

  function paint(data: unknown, first: () => void): void {
    waiting = []
    try {
      first()
      for (let round = 0; waiting.length; round++) {
        if (round === MOST_ROUNDS) throw new Error(`${name} and its components call setData on each other without end.`)
        update(data, waiting.splice(0))
      }
    } finally {
      waiting = undefined
    }
  }

  instance.initValues = (data) => paint(data, () => create(data))
  instance.updateValues = (data, changes) =>
    waiting ? void waiting.push(...changes) : paint(data, () => update(data, changes))
}

/** glass-easel's own engine, with those two additions. Each event goes through `onEvent` to its handler. */
export const createEngine = (onEvent: CallableFunction): templateEngine.TemplateEngine => ({
  create(behavior, options) {
    const standard = template.getDefaultTemplateEngine().create(behavior, options)
    return {
      createInstance(component, createShadowRoot) {
        const instance = standard.createInstance(component, createShadowRoot)
        recordAttributes(instance)
        paintInTurn(instance, behavior.is)
        // A compiled template sets this itself only if it has WXS.
        Object.assign(wrapperOf(instance), { eventListenerWrapper: onEvent })
        return instance
      },
    }
  },
})
