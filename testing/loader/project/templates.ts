import { TmplGroup } from 'glass-easel-template-compiler'
import type { Files } from './files'

interface Diagnostic {
  level: string
  message: string
  startLine: number
  startColumn: number
}

interface Compiled {
  /** A JavaScript expression. */
  templates: string
  /** The WXS modules that it names, which are left to the runtime's module loader. */
  wxs: string[]
  /** The source of each inline module, by a path of its own. */
  inlineScripts: Map<string, string>
}

/** A file's text, if it exists. */
type Read = (path: string) => string | undefined

/**
 * Replaces three functions of the compiler's output with those of runtime/wxs.ts: `P` guards a call in a template,
 * `Q.A` wraps a `change:` handler, and `Q.C` an event's.
 */
const RUNTIME = 'P=wxs.callable;Q.A=wxs.onChange;Q.C=wxs.onEvent;'

/** Every test opens its app anew, so a result stands for as long as the files that it was made from read the same. */
const latest = new Map<string, { inputs: Map<string, string | undefined>; compiled: Compiled }>()

/** The compiler also calls some things errors that WeChat lets pass, such as content in a `<slot>`. */
const isFault = ({ level, message }: Diagnostic) => level === 'Fatal' || message === 'missing end tag'

/** `wx:for-items` is the older name of `wx:for`, which WeChat still takes. Each column keeps its number. */
const modernise = (source: string) => source.replace(/\bwx:for-items(?=\s*=\s*["']\s*\{\{)/g, '      wx:for')

function addTemplate(group: TmplGroup, path: string, source: string): void {
  let diagnostics: Diagnostic[]
  try {
    diagnostics = group.addTmpl(path, modernise(source)) as Diagnostic[]
  } catch (cause) {
    throw new Error(`${path}.wxml cannot be parsed. Look for a full-width or non-breaking space in a tag.`, { cause })
  }
  const fault = diagnostics.find(isFault)
  if (fault) throw new Error(`${path}.wxml:${fault.startLine + 1}:${fault.startColumn + 1}: ${fault.message}`)
}

function compile(unit: string, read: Read): Compiled {
  const group = new TmplGroup()
  const wxs: string[] = []
  const inlineScripts = new Map<string, string>()
  const load = (path: string) => {
    wxs.push(path)
    return `module.exports=wxs.load(${JSON.stringify(path)})`
  }
  const paths = new Set([unit])
  group.setExtraRuntimeScript(RUNTIME)
  for (const path of paths) {
    addTemplate(group, path, read(`${path}.wxml`)!)

    // WeChat only warns about a template that it cannot find.
    for (const used of group.getDirectDependencies(path) as string[])
      if (read(`${used}.wxml`) !== undefined) paths.add(used)
      else console.warn(`${path}.wxml uses ${used}.wxml, which does not exist.`)

    for (const script of group.getScriptDependencies(path) as string[]) {
      if (read(`${script}.wxs`) === undefined) throw new Error(`${path}.wxml uses ${script}.wxs, which does not exist.`)
      group.addScript(script, load(`${script}.wxs`))
    }
    for (const name of group.getInlineScriptModuleNames(path) as string[]) {
      const script = `${path}.wxml.${name}.wxs`
      inlineScripts.set(script, group.getInlineScript(path, name))
      group.setInlineScript(path, name, load(script))
    }
  }
  const templates = group.getTmplGenObjectGroups()
  // Not after a throw: a group whose parser has crashed cannot be freed, and saying so would hide the cause.
  group.free()
  return { templates, wxs, inlineScripts }
}

/** Compiles a unit's .wxml, with all that it imports and includes. */
export function compileTemplates(files: Files, unit: string): Compiled {
  const read: Read = (path) => (files.locate(path) ? files.read(path) : undefined)
  const known = latest.get(unit)
  if (known && [...known.inputs].every(([path, text]) => read(path) === text)) return known.compiled

  const inputs = new Map<string, string | undefined>()
  const compiled = compile(unit, (path) => inputs.set(path, read(path)).get(path))
  latest.set(unit, { inputs, compiled })
  return compiled
}
