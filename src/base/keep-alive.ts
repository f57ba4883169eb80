interface Handle {
  ref(): unknown;
  unref(): unknown;
}

/** One switch for whether a run's threads, pipes and timers keep the process alive. It starts on. */
export class KeepAlive {
  private readonly handles = new Set<Handle>();
  private isOn = true;

  add(handle: Handle): void {
    this.handles.add(handle);
    if (!this.isOn) handle.unref();
  }

  delete(handle: Handle): void {
    this.handles.delete(handle);
  }

  set(isOn: boolean): void {
    this.isOn = isOn;
    for (const handle of this.handles) isOn ? handle.ref() : handle.unref();
  }
}
