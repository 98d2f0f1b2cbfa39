/**
 * Prints what one side of the benchmark found, and what its process has used.
 *
 * @param {{ model: string, name: string, type: string, optional?: boolean, nullable?: boolean, file: string, line: number }[]} found
 */
export function report(found) {
  const fields = found.map(
    ({ model, name, type, optional, nullable, file, line }) =>
      `${model}.${name}: ${type}, optional ${optional}, nullable ${nullable}, ${file}:${line}`,
  );
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  console.log(JSON.stringify({ fields: fields.sort(), cpuSeconds, megabytes: (maxRSS * 1024) / 1e6 }));
}
