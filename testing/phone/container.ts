import type { StartTrip } from './direct'

export interface ContainerCall {
  path?: string
  method?: string
  header?: Record<string, string>
  data?: unknown
  /** The same as the header `X-WX-SERVICE`. */
  service?: string
}

/** `wx.cloud.callContainer`, which resolves whatever the HTTP status. */
export async function callContainer(
  startTrip: StartTrip,
  { path = '/', method = 'GET', header, data, service }: ContainerCall,
) {
  const headers = Object.entries({ 'x-wx-service': service, ...header }).map(([name, value]) => [
    name.toLowerCase(),
    value,
  ])
  const request = { path, method: method.toUpperCase(), header: Object.fromEntries(headers) as object, data }
  const reply = await startTrip<object>('cloud.callContainer', 'container.call', request).answer
  return { statusCode: 200, header: {}, data: '' as unknown, ...reply, errMsg: 'cloud.callContainer:ok' }
}
