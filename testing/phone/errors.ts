/** The texts of `wx.cloud`'s errors: callFunction's as base library 2.30.3 builds them, and the others as users report them. */

const PREFIX = 'cloud.callFunction:fail '

/** A phone's own words for a dead link are not documented. These are DevTools'. */
export const LINK_FAILED = 'Error: Failed to fetch'

const LABELS: Record<number, string> = {
  [-401002]: 'api parameter error',
  [-401003]: 'api parameter type error',
  [-404005]: 'exceed max poll retry',
  [-404010]: 'result expired',
  [-404012]: 'polling exceed max timeout retry',
  [-501001]: 'resource system error',
  [-501003]: 'exceed request limit',
  [-501004]: 'exceed concurrent request limit',
  [-501007]: 'invalid parameters',
  [-501023]: 'permission denied',
  [-502001]: 'database request fail',
  [-502003]: 'database permission denied',
  [-502005]: 'database collection not exists',
  [-503002]: 'storage permission denied',
  [-503003]: 'storage file not exists',
  [-504001]: 'functions request fail',
  [-504002]: 'functions execute fail',
}

const WIRE_CODES: Record<string, number> = {
  INVALID_PARAM: -501007,
  EXCEED_RATELIMIT: -501024,
  DATABASE_REQUEST_FAILED: -502001,
  DATABASE_PERMISSION_DENIED: -502003,
  DATABASE_COLLECTION_NOT_EXIST: -502005,
  STORAGE_EXCEED_AUTHORITY: -503002,
  STORAGE_FILE_NONEXIST: -503003,
}

export const codeOf = (wireCode: string) => WIRE_CODES[wireCode] ?? -501001
export const labelOf = (code: number) => LABELS[code] ?? ''

type CloudError = Error & { errCode: number; errMsg: string }

const cloudError = (errCode: number, errMsg: string, message = errMsg): CloudError =>
  Object.assign(new Error(message), { errCode, errMsg })

export const coded = (code: number, text: string) => `errCode: ${code} ${labelOf(code)} | errMsg: ${text}`

/** A check that failed before anything was sent. */
export const localError = (code: number, text: string) => cloudError(code, text, coded(code, text))

/** A failure of the database or of storage. `api` is such as `collection.get`. */
export const apiError = (api: string, text: string, code?: number) =>
  cloudError(code ?? -1, `${api}:fail ${code ? `${code} ${labelOf(code)}. ` : ''}${text}`)

export const refusal = (api: string, wireCode: string, text: string) => apiError(api, text, codeOf(wireCode))

/** The true code, if there is one, is only in `text`. */
export const failure = (text: string) => cloudError(-1, PREFIX + text)

export const gaveUp = (code: number, detail: string) => cloudError(code, `${PREFIX}${code} ${LABELS[code]}. ${detail}`)

/** What the server said, out of an error that a cloud has already wrapped; nothing for any other error. */
export function serverText(error: unknown): string | undefined {
  const { errMsg = '' } = Object(error) as { errMsg?: string }
  return /^cloud\.callFunction:fail Error: (errCode: .*?)(?: \(callId: .*)?$/s.exec(errMsg)?.[1]
}

/** The diary that the SDK appends to an error. Only it tells that an earlier send may have run. */
export function createTrace(now: () => number, callId: string) {
  const steps: [time: number, step: string][] = [[now(), 'start']]
  const format = ([time, step]: [number, string]) => {
    const date = new Date(time)
    return `${date.getHours()}:${date.getMinutes()}:${date.getSeconds()} ${step}`
  }
  const end = (step: string) =>
    `(callId: ${callId}) (trace: ${[...steps.map(format), format([now(), step])].join('->')})`
  return {
    add: (step: string) => void steps.push([now(), step]),
    end,
    /** The error for a call that a system error has ended. */
    abort: (text: string) => failure(`${text} ${end(`system error (${text}), abort`)}`),
  }
}
