/** What is wrong with a row, and the way past it other than skipping it. */
export interface Problem {
  cause: string;
  fix?: string;
}
