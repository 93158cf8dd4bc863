/** Ids that are also ordinary words count only where they are quoted. */
const ORDINARY_WORDS = ['cursor', 'shell'];

export const harnessIds = (paths) =>
  paths.flatMap((path) => /^src\/main\/harness\/([^/]+)\/registration\.ts$/.exec(path)?.[1] ?? []);

/** One sentence for each of `ids` that the file at `path` mentions, unless it is that harness's or the roster's. */
export function strayHarnessIds(path, text, ids) {
  if (/^src\/main\/harness\/(registry\.ts$|__tests__\/)/.test(path)) return [];
  // The assistant's SDK is a library here, whatever it is named after.
  const words = new Set(
    `${path} ${text.replaceAll(/@earendil-works\/[\w-]+/g, '')}`
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .split(/[^a-z0-9]+/),
  );
  const mentions = (id) =>
    ORDINARY_WORDS.includes(id) ? new RegExp(`(['"\`])${id}\\1`).test(text) : words.has(id);
  return ids
    .filter((id) => !path.startsWith(`src/main/harness/${id}/`) && mentions(id))
    .map((id) => `${path} mentions the harness "${id}".`);
}
