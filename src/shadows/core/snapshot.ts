/** Remembers a sequence of values, and says whether the next sequence differs. It allocates nothing once warm. */
export class Snapshot {
  private readonly values: unknown[] = [];
  private cursor = 0;
  private differs = false;

  note(value: unknown): this {
    if (this.cursor >= this.values.length || !Object.is(this.values[this.cursor], value)) {
      this.values[this.cursor] = value;
      this.differs = true;
    }
    this.cursor++;
    return this;
  }

  /** Ends the sequence. */
  changed(): boolean {
    const changed = this.differs || this.cursor !== this.values.length;
    this.values.length = this.cursor;
    this.cursor = 0;
    this.differs = false;
    return changed;
  }
}
