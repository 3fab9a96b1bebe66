/** TanStack Query with three retries, a timeout, and news of the network. */
import { MutationObserver, onlineManager, QueryClient } from '@tanstack/query-core'
import type { Call, Tuning } from '.'
import { callWithin } from './call'

const client = new QueryClient()
client.mount()
wx.onNetworkStatusChange((network) => onlineManager.setOnline(network.isConnected))

const retries = ({ firstDelay }: Tuning) => ({ retry: 3, retryDelay: (failed: number) => firstDelay * 2 ** failed })

export const read: Call = (name, data, tuning) =>
  client.fetchQuery({
    queryKey: [name, data],
    queryFn: () => callWithin(tuning.timeout, name, data),
    ...retries(tuning),
  })

export const write: Call = (name, data, tuning) =>
  new MutationObserver(client, {
    mutationFn: () => callWithin(tuning.timeout, name, data),
    ...retries(tuning),
  }).mutate()
