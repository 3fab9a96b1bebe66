import type { Call } from './call'
import { isAny } from './errors'
import type { DbError, RequestState } from './types'
import { ignore, isText, quietly } from './util'

// The app has a single slot for loading and toast, so this state is not a client's.
const active = new Set<Call>()
let shown = ''
let toast = ''

/** Follows one call's state in the loading indicator that all calls share. */
export function showLoading(call: Call, { status, message }: RequestState, error?: DbError): void {
  let title = shown
  if (error || status === 'success') {
    active.delete(call)
    if (status === 'error' && !isAny(error!, 'CANCELLED', 'BUSY')) toast = message
    if (!active.size) title = ''
  } else {
    active.add(call)
    // Seven characters fit under the spinner, so a longer text gives its last clause.
    if (status !== 'loading') title = message.replace(/.*，/, '')
    else if (active.size < 2) title = isText(call.loading) ? call.loading : message
  }
  // On phones hideLoading also closes a toast, so the toast waits until the last call has hidden the loading.
  quietly(() => {
    if (title !== shown) void (title ? wx.showLoading({ title }) : wx.hideLoading({ noConflict: true, fail: ignore }))
    if (toast && !title) void wx.showToast({ title: toast, icon: 'none' })
  })
  shown = title
  if (!title) toast = ''
}
