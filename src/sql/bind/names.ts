/** Things by name. Case does not matter, except between names that differ in nothing else. */
export class Names<Item> {
  private readonly exact = new Map<string, Item>();
  private readonly folded = new Map<string, Item>();

  add(name: string, item: Item, anyCase = true): void {
    if (!this.exact.has(name)) this.exact.set(name, item);
    if (anyCase && !this.folded.has(name.toLowerCase())) this.folded.set(name.toLowerCase(), item);
  }

  find(name: string, anyCase = true): Item | undefined {
    return this.exact.get(name) ?? (anyCase ? this.folded.get(name.toLowerCase()) : undefined);
  }

  list(): string[] {
    return [...this.exact.keys()];
  }
}
