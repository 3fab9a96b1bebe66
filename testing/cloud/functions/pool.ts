import type { FunctionFolder } from './folder'
import { Instance, type InstanceHost } from './instance'

/** Keeps warm instances for reuse, and one spare that has loaded the SDK but no function yet. */
export class Pool {
  private readonly all = new Map<string, Instance>()
  /** Longest idle first. */
  private idle: Instance[] = []
  private spare?: Instance

  constructor(
    private readonly host: InstanceHost,
    private readonly maxInstances: number,
  ) {}

  find(id: string): Instance | undefined {
    return this.all.get(id)
  }

  /** A warm instance of this function, or else one that has yet to load it. */
  take(folder: FunctionFolder, cold: boolean): Instance {
    const warm = this.idle.findLast(({ name, alive }) => alive && name === folder.name)
    this.idle = this.idle.filter((instance) => instance.alive && instance !== warm)
    if (warm && !cold) return warm
    warm?.kill()

    const { spare } = this
    const fresh = spare?.alive && spare.sdk === folder.sdk ? spare : this.start(folder.sdk)
    if (fresh !== spare) spare?.kill()
    this.spare = undefined
    this.trim()
    const replaceSpare = () => {
      if (fresh.alive) this.spare ??= this.start(folder.sdk)
    }
    // After a start from nothing the spare waits, so that it can use the SDK image which that start may record.
    if (fresh === spare) replaceSpare()
    else void fresh.booted.then(replaceSpare)
    return fresh
  }

  release(instance: Instance): void {
    if (instance.alive) this.idle.push(instance)
  }

  async close(): Promise<void> {
    const instances = [...this.all.values()]
    for (const instance of instances) instance.kill()
    await Promise.all(instances.map(({ exited }) => exited))
  }

  private start(sdk: string): Instance {
    const instance = new Instance(sdk, this.host)
    this.all.set(instance.id, instance)
    void instance.exited.then(() => this.all.delete(instance.id))
    return instance
  }

  private trim(): void {
    const living = [...this.all.values()].filter(({ alive }) => alive).length
    for (const instance of this.idle.splice(0, living - this.maxInstances)) instance.kill()
  }
}
