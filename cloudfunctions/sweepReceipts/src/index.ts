import { sweepReceipts } from '../../../server/index'
import { cloud } from '../../database'

/** Runs every hour, by the timer in config.json. */
export const main = (_event: unknown, context: unknown) => sweepReceipts(cloud, context)
