import type * as Exports from '../../miniprogram/db-service'
import type { Phone } from '../../testing/phone'
import { createRealm } from '../../testing/realm'
import { CLIENT } from './contenders'

export type Client = typeof Exports

/** Starts the built client in a bare realm on `phone`. */
export const launchClient = (phone: Phone, seed?: number) => createRealm(phone, { seed }).load<Client>(CLIENT)
