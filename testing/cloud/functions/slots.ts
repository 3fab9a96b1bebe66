/** Lets a fixed number of holders in at once, and the rest in order of arrival. */
export class Slots {
  private readonly queue: (() => void)[] = []

  constructor(private free: number) {}

  async take(): Promise<void> {
    if (this.free > 0) this.free--
    else await new Promise<void>((resolve) => this.queue.push(resolve))
  }

  give(): void {
    const next = this.queue.shift()
    if (next) next()
    else this.free++
  }
}
