const KEPT_ENTRIES = 1000

/** Counts every entry and keeps the latest, so that a long run stays flat in memory. */
export class Journal<Entry> {
  count = 0
  private readonly ring: Entry[] = []

  add(entry: Entry): void {
    this.ring[this.count++ % KEPT_ENTRIES] = entry
  }

  latest(): Entry[] {
    const oldest = this.count % KEPT_ENTRIES
    return [...this.ring.slice(oldest), ...this.ring.slice(0, oldest)]
  }
}
