type Fields = Record<string, unknown>

/** Names that code probes to learn what a value is. */
const PROBES = /^(then|toJSON|asymmetricMatch|length|nodeType|tagName|[_$@].*)$/

/**
 * Stands in for what only a phone has, such as a player, a map or a plugin. Besides `fields` it has every method,
 * which does nothing and returns another such object. It keeps what is assigned to it.
 */
export const inertObject = (fields: Fields = {}): Fields => withEveryMethod(fields)

function withEveryMethod<Target extends object>(target: Target): Target {
  return new Proxy(target, {
    get: (_, name) =>
      name in target || typeof name === 'symbol' || PROBES.test(name)
        ? (Reflect.get(target, name) as unknown)
        : withEveryMethod(inertMethod.bind(null)),
  })
}

/** Its result also serves as a promise, which never settles. */
function inertMethod(): Fields {
  return inertObject({ then: inertMethod })
}

/** The width of a character in a canvas's default font, in px. */
const CHARACTER_WIDTH = 10

export const canvasContext = () =>
  inertObject({
    measureText: (text: unknown) => ({ width: String(text).length * CHARACTER_WIDTH }),
    getImageData: (_x: number, _y: number, width: number, height: number) => ({
      width,
      height,
      data: new Uint8ClampedArray(4 * width * height),
    }),
  })

export function canvasNode(): Fields {
  const context = canvasContext()
  return inertObject({ width: 300, height: 150, getContext: () => context, toDataURL: () => 'data:image/png;base64,' })
}
