/** The work's own result, or that of `giveUp` if it takes too long. Leaves no timer behind. */
export async function within<T>(ms: number, work: Promise<T>, giveUp: () => T): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  try {
    return await Promise.race([work, late.then(giveUp)]);
  } finally {
    clearTimeout(timer);
  }
}
