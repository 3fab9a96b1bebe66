import { createLocalCloud, type LocalCloud, type LocalCloudOptions } from '../../../testing/cloud'
import { FUNCTIONS } from '../../soak/soak'

/** Runs `measure` on a local cloud that has the soak's functions. */
export async function inShop<T>(
  options: Partial<LocalCloudOptions>,
  measure: (cloud: LocalCloud) => Promise<T>,
): Promise<T> {
  const cloud = await createLocalCloud({ functionsRoot: FUNCTIONS, ...options })
  try {
    return await measure(cloud)
  } finally {
    await cloud.close()
  }
}
