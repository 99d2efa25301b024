// Under "node --test", a file that exits with 0 passes with the tests that it has finished. This makes such an exit a
// failure, unless the test file or Node itself asks for it.
if (process.env.NODE_TEST_CONTEXT) {
  // The programs that a test starts may exit as they like.
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS?.replace(`--require=${__filename}`, "") ?? "";
  const exit = process.exit.bind(process);
  process.exit = (code) => {
    const caller = String(new Error().stack).split("\n")[2] ?? "";
    const meant = [process.argv[1], encodeURI(process.argv[1]), "node:internal/test_runner"].some((place) => caller.includes(place));
    return exit(Number(code ?? process.exitCode ?? 0) || (meant ? 0 : 1));
  };
}
