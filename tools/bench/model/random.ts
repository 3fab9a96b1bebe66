import { createHash } from 'node:crypto'
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64'
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus'
import { probit } from 'simple-statistics'

/** A log-normal duration: its median in ms, and the standard deviation of its logarithm. */
export type Spread = [median: number, sigma: number]

export type Dice = ReturnType<typeof dice>

/** Random numbers that depend only on their labels, so that every contender meets the same luck. */
export function dice(...labels: (string | number)[]) {
  const digest = createHash('md5').update(labels.join('/')).digest()
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => digest.readInt32LE(at)))
  const uniform = () => uniformFloat64(generator)
  return {
    uniform,
    seed: () => Math.floor(uniform() * 2 ** 31),
    chance: (probability = 0) => uniform() < probability,
    duration: ([median, sigma]: Spread) => median * Math.exp(sigma * probit(uniform())),
    /** The gap between events that come at random, `mean` ms apart. */
    gap: (mean: number) => -mean * Math.log(1 - uniform()),
  }
}
