// The 32-bit FNV-1a hash. Each user has its own loop, shaped for its data.

export const FNV_START = 0x811c9dc5 | 0;
export const FNV_PRIME = 16777619;

/** Hashing this many zeros comes to one multiplication by the result. */
export function fnvPrimeToThe(exponent: number): number {
  return Number(BigInt.asIntN(32, BigInt(FNV_PRIME) ** BigInt(exponent)));
}

export function hexOfHash(hash: number): string {
  return (hash >>> 0).toString(16).padStart(8, "0");
}
