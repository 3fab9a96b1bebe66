/** The wrapper that apps write for themselves: a fixed timeout, and three retries with jittered backoff. */
import { callWithin } from './call'

const TIMEOUT = 10_000
const DELAYS = [500, 1000, 2000]

export async function read(name: string, data: object): Promise<unknown> {
  for (const delay of DELAYS) {
    try {
      return await callWithin(TIMEOUT, name, data)
    } catch {
      await new Promise((resolve) => setTimeout(resolve, delay * (1 + Math.random() / 3)))
    }
  }
  return callWithin(TIMEOUT, name, data)
}

export const write = read
