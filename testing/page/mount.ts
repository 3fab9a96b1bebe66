import { existsSync } from 'node:fs'
import { join, relative, resolve, sep } from 'node:path'
import { rootOf } from '../loader/project'
import type { Phone } from '../phone/phone'
import { createApp } from './app'
import type { AppOptions, MountedApp, MountedPage, MountOptions } from './types'

const appsByPhone = new WeakMap<Phone, Map<string, ReturnType<typeof createApp>>>()

function appOn(phone: Phone, root: string) {
  const apps = appsByPhone.get(phone) ?? new Map<string, ReturnType<typeof createApp>>()
  appsByPhone.set(phone, apps)
  if (!apps.has(root)) apps.set(root, createApp(phone, root))
  return apps.get(root)!
}

export function mountPageOn(phone: Phone, path: string, options: MountOptions): Promise<MountedPage> {
  const root = rootOf(resolve(path))
  const { query, properties } = options
  const destination = { path: relative(root, path).split(sep).join('/'), query, properties, placed: true }
  return appOn(phone, root).mount(destination, options)
}

export async function mountAppOn(phone: Phone, root: string, options: AppOptions): Promise<MountedApp> {
  if (!existsSync(join(root, 'app.json')))
    throw new Error(`There is no app.json in ${resolve(root)}. Give the mini-program's folder, such as 'miniprogram'.`)
  const { mount, firstPage } = appOn(phone, resolve(root))
  return (await mount({ path: firstPage(), query: options.query }, options)).app
}
