import { availableParallelism } from "node:os";
import { SingleBar } from "cli-progress";
import { problemOf } from "../maps/checking.js";
import { threadEntry } from "../threads.js";
import { checkFile, type FileReport, verifyFile } from "./file-jobs.js";
import { printLines } from "./terminal.js";

const JOBS = { checkFile, verifyFile };
type Jobs = typeof JOBS;

/** A thread costs about as much to start as this many files do. */
const FILES_FOR_EACH_THREAD_MIN = 16;
const THREADS_MAX = 8;

/**
 * Runs a job on each file, on several cores if there are many, with a progress bar if standard error is a terminal.
 * Prints the lines that `show` makes of each report, in the order of the files.
 */
export async function eachFile<Name extends keyof Jobs>(
  name: Name,
  files: readonly string[],
  options: Parameters<Jobs[Name]>[0]["options"],
  show: (report: ReturnType<Jobs[Name]>) => readonly string[],
  threadsMax: number = THREADS_MAX,
): Promise<void> {
  const bar = new SingleBar({
    format: "{bar} {percentage}% ({value} of {total})",
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 30,
    clearOnComplete: true,
    // Cut the bar to the terminal's width. The default turns wrapping off, and Ctrl-C would leave it so.
    linewrap: true,
  });
  let done = 0;
  bar.start(files.length, done);
  try {
    for await (const report of reports(name, files, options, threadsMax)) {
      const lines = show(report as ReturnType<Jobs[Name]>);
      bar.update(++done);
      if (lines.length === 0) continue;
      // The bar makes way, and goes on below the new lines.
      bar.stop();
      printLines(lines);
      bar.start(files.length, done);
    }
  } finally {
    bar.stop();
  }
}

async function* reports(
  name: keyof Jobs,
  files: readonly string[],
  options: object,
  threadsMax: number,
): AsyncGenerator<FileReport> {
  const threads = Math.min(availableParallelism(), threadsMax, Math.floor(files.length / FILES_FOR_EACH_THREAD_MIN));
  if (threads < 2) {
    for (const file of files) yield JOBS[name]({ file, options });
    return;
  }
  const { Piscina } = await import("piscina");
  const { url, execArgv } = threadEntry(new URL("./file-jobs.js", import.meta.url));
  const pool = new Piscina({ filename: url.href, name, execArgv, minThreads: threads, maxThreads: threads });
  const results = files.map((file) =>
    pool.run({ file, options }).catch((error) => ({ file, problems: [problemOf(error)] })),
  );
  try {
    for (const result of results) yield await result;
  } finally {
    await pool.destroy();
  }
}
