import { isDeepStrictEqual } from 'node:util'
import { FIELD, WIRE_VERSION } from '../../miniprogram/db-service/protocol/wire'

export const reply = (fields) => ({ [FIELD]: WIRE_VERSION, ...fields })
export const refusal = (businessCode, message) => ({
  status: 'failed',
  code: 'BUSINESS',
  outcome: 'not-applied',
  businessCode,
  message,
})

/** The server half's side of the wire, with no I/O. `decide` runs once for each token, and gives its verdict. */
export function deduped(decide) {
  const receipts = new Map()
  return async ({ [FIELD]: ticket, ...data }) => {
    const receipt = receipts.get(ticket.token)
    if (receipt && !receipt.verdict) return reply({ status: 'pending' })
    if (receipt)
      return reply({
        ...receipt.verdict,
        replay: { call: receipt.call, sameData: isDeepStrictEqual(receipt.data, data) },
      })
    const claim = { call: ticket.call, data, verdict: undefined }
    receipts.set(ticket.token, claim)
    return reply((claim.verdict = await decide(data, ticket)))
  }
}
