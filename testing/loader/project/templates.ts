import { TmplGroup } from 'glass-easel-template-compiler'
import type { Files } from './files'

interface Diagnostic {
  level: string
  message: string
  startLine: number
  startColumn: number
}

/** Hands WXS to the runtime: `wxs` is what it gives the compiled expression. */
const RUNTIME = 'P=wxs.callable;Q.A=wxs.onChange;Q.C=wxs.onEvent;'

/** The compiler also calls some things errors that WeChat lets pass, such as content in a `<slot>`. */
const isFault = ({ level, message }: Diagnostic) => level === 'Fatal' || message === 'missing end tag'

/**
 * Compiles a unit's .wxml, with all that it imports and includes, into a JavaScript expression.
 * WXS is left to the runtime's module loader; each inline module goes into `inlineScripts`, by a path of its own.
 */
export function compileTemplates(files: Files, unit: string, inlineScripts: Map<string, string>) {
  const group = new TmplGroup()
  const wxs: string[] = []
  const load = (path: string) => {
    wxs.push(path)
    return `module.exports=wxs.load(${JSON.stringify(path)})`
  }
  const paths = new Set([unit])
  try {
    group.setExtraRuntimeScript(RUNTIME)
    for (const path of paths) {
      const fault = (group.addTmpl(path, files.read(`${path}.wxml`)) as Diagnostic[]).find(isFault)
      if (fault) throw new Error(`${path}.wxml:${fault.startLine + 1}:${fault.startColumn + 1}: ${fault.message}`)

      // WeChat only warns about a template that it cannot find.
      for (const used of group.getDirectDependencies(path) as string[])
        if (files.locate(`${used}.wxml`)) paths.add(used)
        else console.warn(`${path}.wxml uses ${used}.wxml, which does not exist.`)

      for (const script of group.getScriptDependencies(path) as string[]) {
        if (!files.locate(`${script}.wxs`)) throw new Error(`${path}.wxml uses ${script}.wxs, which does not exist.`)
        group.addScript(script, load(`${script}.wxs`))
      }
      for (const name of group.getInlineScriptModuleNames(path) as string[]) {
        const script = `${path}.wxml.${name}.wxs`
        inlineScripts.set(script, group.getInlineScript(path, name))
        group.setInlineScript(path, name, load(script))
      }
    }
    return { templates: group.getTmplGenObjectGroups(), wxs }
  } finally {
    group.free()
  }
}
