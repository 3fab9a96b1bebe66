import { set } from 'lodash'
import type { FeedPage } from '../contenders'

/** A page with nothing to render. `onPatch` is called after each `setData`. */
export function createFeedPage(onPatch: (patch: object) => void): FeedPage {
  const data = {}
  return {
    data,
    setData(patch) {
      for (const [path, value] of Object.entries(patch)) set(data, path, value)
      onPatch(patch)
    },
  }
}

export const postsOf = (count: number, liked: ReadonlySet<number>) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    title: '手冲咖啡入门',
    summary: '水温和研磨'.repeat(4),
    liked: liked.has(id),
  }))
