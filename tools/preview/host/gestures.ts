import { byId } from '../dom'

/** WeChat's default `onReachBottomDistance`, and about how far a finger pulls to refresh, in px. */
const BOTTOM_DISTANCE = 50
const PULL_DISTANCE = 60

export function onReachBottom(screen: HTMLElement, reached: () => void): void {
  // By height, so that it fires once on arriving at the bottom, and again when that bottom has moved.
  let firedAt = 0
  screen.addEventListener('scroll', () => {
    const near = screen.scrollHeight - screen.scrollTop - screen.clientHeight < BOTTOM_DISTANCE
    if (near && firedAt !== screen.scrollHeight) reached()
    firedAt = near ? screen.scrollHeight : 0
  })
}

/** The mouse stands in for a finger: dragging down from the top of a page. */
export function onPullDown(screen: () => HTMLElement, pulled: () => void): void {
  let from = Infinity
  byId('pages').addEventListener('pointerdown', ({ clientY }) => (from = screen().scrollTop ? Infinity : clientY))
  addEventListener('pointerup', ({ clientY }) => {
    if (clientY - from > PULL_DISTANCE) pulled()
    from = Infinity
  })
}
