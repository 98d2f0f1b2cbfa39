/** One round, as the log and the reports keep it. */
export interface Review {
  kind: 'task' | 'story' | 'branch';
  commit: string;
  round: number;
  id: string;
  title: string;
  at: string;
  reviewer: string;
  outcome: 'approved' | 'changes' | 'no-verdict';
  /** The reviewer's own, or why its answers were refused. */
  summary: string;
  /** `tests` has the full names of the tests that show it, each of which the controller has seen pass. */
  criteria: { criterion: string; met: boolean; evidence: string; tests?: string[] }[];
  contested: { path: string; approved: boolean; reason: string }[];
  findings: {
    step: 'tests' | 'checks' | 'live-qa' | 'quality' | 'security' | 'design' | 'spec';
    blocking: boolean;
    problem: string;
    file?: string;
    line?: number;
    /** The file of the test that the reviewer wrote for it. */
    test?: string;
    /** Of a finding about behaviour: whether the controller saw that test fail. */
    reproduced?: boolean;
  }[];
  tried?: string;
}

export function describeFinding({ step, file, line, problem, test, reproduced }: Review['findings'][number]): string {
  const mark = reproduced === undefined ? '' : reproduced ? `, reproduced by ${test}` : ', not reproduced';
  return `${file ? `${file}${line ? `:${line}` : ''} ` : ''}(${step}${mark}) ${problem}`;
}
