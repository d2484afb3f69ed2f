// Stops at once on a Node that `engines` does not name. It must run on any Node, so it keeps to old syntax.
const wanted = require("../package.json").engines.node;

const [major, minor] = process.versions.node.split(".").map(Number);
const fits = wanted.split("||").some((/** @type {string} */ range) => {
  const [leastMajor, leastMinor] = range
    .replace(/[^\d.]/g, "")
    .split(".")
    .map(Number);
  return major === leastMajor ? minor >= leastMinor : range.includes(">=") && major > leastMajor;
});

if (!fits) {
  const names = wanted
    .replace(/\^(\d+\.\d+)\.0/g, "$1+")
    .replace(/ \|\| >=(\d+).*/, ", or $1 and later")
    .replace(/ \|\|/g, ",");
  console.error(
    `lixrace needs Node ${names}. This is Node ${process.versions.node}: install a newer one, and run the command again.`,
  );
  process.exit(1);
}
