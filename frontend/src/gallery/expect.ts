import type { TestingLibraryMatchers } from "@testing-library/jest-dom/matchers";
import * as domMatchers from "@testing-library/jest-dom/matchers";
import {
  type JestAssertion,
  JestAsymmetricMatchers,
  JestChaiExpect,
  JestExtend,
  type MatchersObject,
} from "@vitest/expect";
import * as chai from "chai";

type Matchers<T> = JestAssertion<T> & TestingLibraryMatchers<unknown, void>;

interface Expect {
  <T>(actual: T, message?: string): Matchers<T> & { not: Matchers<T> };
  extend(target: Expect, matchers: MatchersObject): void;
}

chai.use(JestExtend);
chai.use(JestChaiExpect);
chai.use(JestAsymmetricMatchers);

/** Vitest's matchers and jest-dom's, for play functions. */
export const expect = chai.expect as unknown as Expect;

expect.extend(expect, domMatchers as unknown as MatchersObject);
