import type { Command } from "./command.ts";
import { getOperands, hasOption, isWordInList } from "./words.ts";

const TEST_RUNNERS =
  "jest vitest mocha ava tap tape jasmine karma playwright cypress pytest py.test unittest nose2 tox rspec phpunit " +
  "pest bats ctest prove busted";
/** Programs whose `test` subcommand or target runs a test suite. */
const TASK_RUNNERS =
  "npm pnpm yarn bun deno node go cargo dotnet mix swift dart flutter mvn mvnw gradle gradlew make just rake " +
  "turbo nx composer meson";
const FILTER_OPTIONS =
  "-k -t -g -e -R -run --run --grep --fgrep --filter --example --tests --testNamePattern --test-name-pattern " +
  "--gtest_filter --match";

export function runsTests({ programs }: Command): boolean {
  return programs.some(isTestProgram);
}

export function isTestProgram([name, ...args]: string[]): boolean {
  if (isWordInList(TEST_RUNNERS, name)) return true;
  return isWordInList(TASK_RUNNERS, name) && args.some((arg) => /^(?:--)?test(?:s|:.+)?$/.test(arg));
}

/** Returns whether the command selects tests by name, so that the names of the selected tests are an answer. */
export function filtersTests({ programs }: Command): boolean {
  return programs.some((argv) => {
    const [name, ...args] = argv;
    if (!isTestProgram(argv)) return args.some((arg) => /^--(?:gtest_)?filter\b/.test(arg));
    if (name === "cargo") {
      return getOperands(args, "-p -F -j --package --features --test --bin --target --manifest-path").length > 1;
    }
    return args.some((arg) => arg.includes("::") || isWordInList(FILTER_OPTIONS, arg.split("=", 1)[0]));
  });
}

/** Returns whether the command disables output capture, so that what the tests print was requested. */
export function showsTestOutput({ programs }: Command): boolean {
  return programs.some(
    (argv) =>
      isTestProgram(argv) &&
      (argv.some((arg) => /^-[vqxl]*s[vqxl]*$|^--capture=(?:no|tee-sys)$/.test(arg)) ||
        hasOption(argv, "", "--nocapture --no-capture --show-output")),
  );
}
