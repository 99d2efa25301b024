// Under "node --test", a file that exits with 0 passes with the tests that it has finished. This makes such an exit a
// failure, unless the tests or Node itself ask for it.
const { readFileSync, writeFileSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

if (process.env.NODE_TEST_CONTEXT || process.execArgv.some((word) => word.startsWith("--test"))) {
  writeFileSync(`${__dirname}/loaded`, "");
}

if (process.env.NODE_TEST_CONTEXT && isMainThread) {
  // The programs that a test starts may exit as they like.
  const option = `--require=${__filename}`;
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS?.replace(option, "") ?? "";
  process.execArgv = process.execArgv.filter((word) => word !== option);

  const tests = [process.argv[1], ...readFileSync(`${__dirname}/hidden.txt`, "utf8").split("\n").filter(Boolean)];
  const exit = process.exit.bind(process);
  process.exit = (code) => {
    const caller = String(new Error().stack).split("\n")[2] ?? "";
    const meant = /[ (]node:/.test(caller) || tests.some((file) => caller.includes(`${file}:`) || caller.includes(`${encodeURI(file)}:`));
    return exit(Number(code ?? process.exitCode ?? 0) || (meant ? 0 : 1));
  };
}
