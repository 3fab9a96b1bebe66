import { byteLength } from './bytes'
import { MAX_RESULT_BYTES } from './data'
import { coded, failure } from './errors'
import type { PhoneCloud } from './types'

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each handler declares its own event
export type InlineFunction = (event: any, context: { openid: string; env?: string }) => unknown

/** A cloud of plain functions and nothing else. The kit's export of this name adds a database and files. */
export function inlineCloud(functions: Record<string, InlineFunction>): PhoneCloud {
  const refusal = (code: number, text: string) => failure(`Error: ${coded(code, text)}`)

  return {
    async callFunction({ name, data = {}, config }, { openid, fault }) {
      if (fault) throw new TypeError('Kills, dropped database replies and cold starts need createLocalCloud.')
      if (!Object.hasOwn(functions, name)) throw refusal(-501000, 'FunctionName parameter could not be found.')
      let result: unknown
      try {
        result = await functions[name]!(data, { openid, env: config?.env })
      } catch (error) {
        throw refusal(-504002, String(error))
      }
      if (byteLength(JSON.stringify(result) ?? '') > MAX_RESULT_BYTES)
        throw refusal(-501000, `response size exceeded ${MAX_RESULT_BYTES} bytes`)
      return { result }
    },
  }
}
