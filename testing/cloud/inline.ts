import { inlineCloud as inlineFunctions, type InlineFunction } from '../phone/inline-cloud'
import type { PhoneCloud } from '../phone/types'
import { loadEngine } from './load-engine'
import { checkInlineOptions } from './options'
import { controlResources } from './resource-controls'
import type { Resources } from './resources'
import type { CloudResources, InlineCloudOptions } from './types'

/** A cloud of plain functions, with a database and files for the phone. It does no I/O, so it works on a virtual clock. */
export function inlineCloud(
  functions: Record<string, InlineFunction> = {},
  options: InlineCloudOptions = {},
): PhoneCloud & CloudResources {
  checkInlineOptions(options)
  // Opened on first use, so that a test which only calls functions needs no packages.
  let resources: Promise<Resources> | undefined
  const open = () => (resources ??= loadEngine("The inline cloud's database", ['bson', 'mingo']).openResources(options))
  return { ...inlineFunctions(functions), ...controlResources(open) }
}
