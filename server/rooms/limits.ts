import { Refusal } from "../refusal.js";
import { type Directory, KEYS } from "./directory.js";

// In this file, no address stands for a caller who is exempt.

class Tally extends Map<string, number> {
  /** Counts one for the address, until the returned function is called. */
  add(address: string): () => void {
    this.set(address, (this.get(address) ?? 0) + 1);
    return () => {
      const left = (this.get(address) ?? 1) - 1;
      if (left === 0) this.delete(address);
      else this.set(address, left);
    };
  }
}

/** The sockets of each address to this process. */
export class ConnectionLimit {
  private readonly open = new Tally();

  constructor(private readonly max: number) {}

  check(address: string | undefined): void {
    if (address !== undefined && (this.open.get(address) ?? 0) >= this.max) {
      throw new Refusal("limit/connections", `One address may have ${this.max} connections.`);
    }
  }

  /** Checks, and counts a connection until the returned function is called. */
  take(address: string | undefined): () => void {
    this.check(address);
    return address === undefined ? () => {} : this.open.add(address);
  }
}

/** The unfinished rooms that each address has opened, in whatever way and on whichever process. */
export class RoomLimit {
  /** Those that are not listed yet. */
  private readonly opening = new Tally();

  constructor(
    private readonly directory: Directory,
    private readonly max: number,
  ) {}

  async within<T>(address: string | undefined, open: () => Promise<T>): Promise<T> {
    if (address === undefined) return open();
    const ahead = this.opening.get(address) ?? 0;
    const uncount = this.opening.add(address);
    try {
      if (ahead + (await this.directory.count(KEYS.creator(address))) < this.max) return await open();
      throw new Refusal("limit/rooms", `One address may have ${this.max} rooms.`);
    } finally {
      uncount();
    }
  }
}
