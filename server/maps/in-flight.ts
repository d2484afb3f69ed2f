/** Lets callers who ask for the same thing at the same time share the work. */
export class InFlight<T> {
  private readonly promises = new Map<string, Promise<T>>();

  share(key: string, work: () => Promise<T>): Promise<T> {
    const promise = this.promises.get(key) ?? work().finally(() => this.promises.delete(key));
    this.promises.set(key, promise);
    return promise;
  }
}
