import { TmplGroup } from 'glass-easel-template-compiler'
import { readSource, type Unit } from './units'

interface Diagnostic {
  message: string
  startLine: number
  startColumn: number
}

/** Returns a JavaScript expression: the units' compiled templates, by path. */
export function compileTemplates(root: string, units: Unit[]): string {
  const group = new TmplGroup()
  try {
    for (const { path } of units) {
      // A missing end tag is only a warning, so warnings fail too.
      const [fault] = group.addTmpl(path, readSource(root, `${path}.wxml`)) as Diagnostic[]
      if (fault) throw new Error(`${path}.wxml:${fault.startLine + 1}:${fault.startColumn + 1}: ${fault.message}`)
      for (const script of group.getScriptDependencies(path) as string[])
        group.addScript(script, readSource(root, `${script}.wxs`))
    }
    return group.getTmplGenObjectGroups()
  } finally {
    group.free()
  }
}
