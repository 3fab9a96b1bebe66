/** Shapes that WeChat and apps' functions give us. The build keeps every name in this file. */

export interface CallResult {
  result?: unknown
  requestID?: string
}

export interface PlatformError {
  errCode?: unknown
  errno?: unknown
  errMsg?: unknown
  message?: unknown
}

/** The fields that the usual result envelopes are made of. */
export interface Envelope {
  success?: unknown
  ok?: unknown
  code?: string | number
  errCode?: string | number
  errno?: string | number
  data?: unknown
  message?: unknown
  msg?: unknown
  errMsg?: unknown
  error?: unknown
}

/** Made by `wx.cloud.CloudID`, or, with a `target`, by `wx.cloud.CDN`. */
export interface Marker {
  _internalType?: unknown
  target?: unknown
}

/** A page or component, as its behavior sees it. */
export interface PageInstance {
  data: Record<string, unknown>
  setData(patch: Record<string, unknown>): void
}
