/**
 * Shares a frame's passes among maps that ask one after another. What does not fit joins a queue, and the next
 * frames keep passes back for the queue in its order, so that no light starves for being asked last.
 */
export class PassBudget {
  private readonly queue = new Map<object, { passes: number; askedIn: number }>();
  private frame = 0;
  private spent = 0;

  /** Whoever did not ask in the frame that ends has left the queue. */
  nextFrame(): void {
    for (const [job, { askedIn }] of this.queue) if (askedIn < this.frame) this.queue.delete(job);
    this.frame++;
    this.spent = 0;
  }

  /** Whether `job` may draw now. A frame's first job may, however large, and so may an urgent one. */
  grant(job: object, passes: number, limit: number, urgent = false): boolean {
    let ahead = this.spent;
    for (const [other, waiting] of this.queue) {
      if (other === job) break;
      ahead += waiting.passes;
    }
    if (!urgent && ahead > 0 && ahead + passes > limit) {
      this.queue.set(job, { passes, askedIn: this.frame });
      return false;
    }
    this.queue.delete(job);
    this.spent += passes;
    return true;
  }
}
