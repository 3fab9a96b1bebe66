import type { StoredRoute } from './formats'

export const UNKNOWN_ROUTE: StoredRoute = { samples: 0, mean: 6.5, spread: 0.35 }

export function addSample(route: StoredRoute, ms: number): void {
  const error = Math.log(ms + 20) - route.mean
  const weight = 1 / Math.min(++route.samples, 12)
  const limit = 3 * route.spread
  const clipped = route.samples < 3 ? error : Math.max(-limit, Math.min(limit, error))
  route.mean += weight * clipped
  if (route.samples > 1) route.spread += (Math.abs(clipped) - route.spread) / Math.min(route.samples + 4, 20)
}

export const updateRescued = (share: number, rescued: boolean): number => share + (Number(rescued) - share) / 40

export function hedgeDelay({ mean, spread }: StoredRoute, rescued: number, copies: number): number {
  return Math.max(200, Math.exp(mean + spread * (rescued > 0.04 ? 1.5 : 2.8))) * 1.3 ** copies
}
